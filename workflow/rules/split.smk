rule split:
    """Make the folds of every evaluation, and check that the test sets can serve."""
    input:
        unpack(plan.analysis.inputs("split")),
        marker=plan.markers.of("split"),
    output:
        f"{WORK}/folds.pkl",
    log:
        f"{LOGS}/split.log",
    benchmark:
        f"{LOGS}/split.time.tsv"
    priority: 1
    localrule: True
    conda:
        "../envs/tsplib.yaml"
    resources:
        mem_mb=plan.resources.memory(copies=2),
        runtime=plan.resources.minutes(),
    params:
        **plan.analysis_parameters("split"),
    script:
        "../../scripts/job.py"
