rule evaluate:
    """Merge the shards, call the held-out samples, and measure the calls."""
    input:
        unpack(plan.analysis.inputs("evaluate")),
        marker=plan.markers.of("evaluate"),
    output:
        f"{WORK}/results.pkl",
    log:
        f"{LOGS}/evaluate.log",
    benchmark:
        f"{LOGS}/evaluate.time.tsv"
    conda:
        "../envs/tsplib.yaml"
    threads: plan.resources.threads()
    resources:
        mem_mb=plan.resources.memory(copies=4),
        runtime=plan.resources.minutes(per_million_values=4),
    params:
        **plan.analysis_parameters("evaluate"),
    script:
        "../../scripts/job.py"
