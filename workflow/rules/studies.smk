rule study:
    """One of the studies that the config switches on."""
    input:
        unpack(plan.analysis.inputs("study")),
        marker=plan.markers.of("study"),
    output:
        f"{WORK}/studies/{{name}}.pkl",
    log:
        f"{LOGS}/studies/{{name}}.log",
    benchmark:
        f"{LOGS}/studies/{{name}}.time.tsv"
    conda:
        "../envs/tsplib.yaml"
    threads: plan.resources.threads()
    resources:
        mem_mb=plan.resources.memory(copies=4),
        runtime=plan.resources.minutes(per_million_values=4),
    params:
        **plan.analysis_parameters("study"),
    script:
        "../../scripts/job.py"
