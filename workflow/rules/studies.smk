rule study:
    """One of the studies that the config switches on."""
    input:
        cohort=f"{WORK}/cohort.pkl",
    output:
        f"{WORK}/studies/{{study}}.pkl",
    log:
        f"{LOGS}/studies/{{study}}.log",
    benchmark:
        f"{LOGS}/studies/{{study}}.time.tsv"
    conda:
        "../envs/tsplib.yaml"
    threads: plan.fit_threads
    resources:
        mem_mb=plan.memory(copies=4),
        runtime=plan.minutes(per_million_values=4),
    params:
        settings=plan.study_settings,
    script:
        "../../scripts/study.py"
