rule study:
    """One of the studies that the config switches on."""
    input:
        cohort=f"{WORK}/cohort.pkl",
        marker=plan.marker("study"),
    output:
        f"{WORK}/studies/{{study}}.pkl",
    log:
        f"{LOGS}/studies/{{study}}.log",
    benchmark:
        f"{LOGS}/studies/{{study}}.time.tsv"
    conda:
        "../envs/tsplib.yaml"
    threads: plan.needs.threads()
    resources:
        mem_mb=plan.needs.memory(copies=4),
        runtime=plan.needs.minutes(per_million_values=4),
    params:
        settings=plan.study_settings,
    script:
        "../../scripts/study.py"
