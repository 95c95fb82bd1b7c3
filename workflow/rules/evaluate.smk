rule evaluate:
    """Merge the shards, call the held-out samples, and measure the calls."""
    input:
        unpack(plan.evaluate_files),
        cohort=f"{WORK}/cohort.pkl",
        folds=f"{WORK}/folds.pkl",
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
        **plan.markers.track(
            "evaluate",
            classifiers=plan.setting("classifiers"),
            evaluations=plan.setting("evaluations"),
            test_on=plan.setting("test_on"),
            permutations=plan.config["permutations"],
            seed=plan.seed,
            inputs_stamp=plan.evaluate_files,
        ),
    script:
        "../../scripts/job.py"
