rule permute:
    """One shard of the search under shuffled labels; classifiers with one search share it."""
    input:
        unpack(plan.analysis.inputs("permute")),
        marker=plan.markers.of("permute"),
    output:
        f"{WORK}/permute/{{name}}/{{shard}}.pkl",
    log:
        f"{LOGS}/permute/{{name}}/{{shard}}.log",
    benchmark:
        f"{LOGS}/permute/{{name}}/{{shard}}.time.tsv"
    conda:
        "../envs/tsplib.yaml"
    threads: plan.resources.threads(if_small=1 if plan.config["permutations"] == "auto" else 4)
    resources:
        mem_mb=plan.resources.memory(copies=4),
        runtime=plan.resources.minutes(per_million_values=4),
    params:
        **plan.analysis_parameters("permute"),
    script:
        "../../scripts/job.py"


rule permute_evaluation:
    """A classifier's whole k-fold evaluation under shuffled labels."""
    input:
        unpack(plan.analysis.inputs("permute_evaluation")),
        marker=plan.markers.of("permute_evaluation"),
    output:
        f"{WORK}/permute_evaluation/{{name}}.pkl",
    log:
        f"{LOGS}/permute_evaluation/{{name}}.log",
    benchmark:
        f"{LOGS}/permute_evaluation/{{name}}.time.tsv"
    conda:
        "../envs/tsplib.yaml"
    threads: plan.resources.threads()
    resources:
        mem_mb=plan.resources.memory(copies=4),
        runtime=plan.resources.minutes(per_million_values=40),
    params:
        **plan.analysis_parameters("permute_evaluation"),
    script:
        "../../scripts/job.py"
