rule publish:
    """Write the tables, the models, the figures and the report."""
    input:
        results=f"{WORK}/results.pkl",
        marker=plan.markers.of("publish"),
    output:
        temp(f"{WORK}/published"),
    log:
        f"{LOGS}/report.log",
    benchmark:
        f"{LOGS}/report.time.tsv"
    localrule: True
    conda:
        "../envs/tsplib.yaml"
    resources:
        mem_mb=2000,
        runtime=20,
    params:
        **plan.markers.track(
            "publish",
            record=plan.record,
            source_stamp=plan.report_source,
        ),
    script:
        "../../scripts/job.py"


# Snakemake deletes a job's outputs before it starts, and whole folders too, unless the rule has
# no action. So `publish` writes the results, and these two only declare them. The logger
# plugin knows them by name.
rule result_files:
    input:
        f"{WORK}/published",
    output:
        [f"{RESULTS}/{name}" for name in plan.files],
        report(
            f"{RESULTS}/report.html",
            caption="../report/dataset.rst",
            category="Reports",
            labels={"data set": "{dataset}"},
        ),
    localrule: True


rule result_folder:
    input:
        f"{WORK}/published",
    output:
        directory(f"{RESULTS}/{{folder,models|studies|figures}}"),
    localrule: True


rule index:
    """One page over all data sets."""
    input:
        summaries=expand(f"{RESULTS}/summary.json", dataset=plan.datasets),
        marker=plan.markers.of("index"),
    output:
        f"{plan.results}/index.html",
    log:
        f"{plan.results}/.logs/index.log",
    benchmark:
        f"{plan.results}/.logs/index.time.tsv"
    localrule: True
    conda:
        "../envs/tsplib.yaml"
    resources:
        mem_mb=500,
        runtime=10,
    params:
        **plan.markers.track(
            "index",
            simulated=plan.simulated,
            datasets_stamp=list(plan.datasets),
        ),
    script:
        "../../scripts/job.py"
