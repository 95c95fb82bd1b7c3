rule fit:
    """One shard of a classifier's search, for all folds at once."""
    input:
        unpack(plan.analysis.inputs("fit")),
        marker=plan.markers.of("fit"),
    output:
        f"{WORK}/fit/{{name}}/{{shard}}.pkl",
    log:
        f"{LOGS}/fit/{{name}}/{{shard}}.log",
    benchmark:
        f"{LOGS}/fit/{{name}}/{{shard}}.time.tsv"
    conda:
        "../envs/tsplib.yaml"
    threads: plan.resources.threads()
    resources:
        mem_mb=plan.resources.memory(copies=4),
        runtime=plan.resources.minutes(per_million_values=2),
    params:
        **plan.analysis_parameters("fit"),
    script:
        "../../scripts/job.py"
