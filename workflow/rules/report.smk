rule report_page:
    """The data set's report, and its figures as SVG."""
    input:
        f"{WORK}/results.pkl",
        marker=plan.marker("report"),
    output:
        page=report(
            f"{RESULTS}/report.html",
            caption="../report/dataset.rst",
            category="Reports",
            labels={"data set": "{dataset}"},
        ),
        figures=directory(f"{RESULTS}/figures"),
        summary=f"{WORK}/summary.pkl",
    log:
        f"{LOGS}/report.log",
    benchmark:
        f"{LOGS}/report.time.tsv"
    localrule: True
    conda:
        "../envs/tsplib.yaml"
    threads: 1
    resources:
        mem_mb=2000,
        runtime=20,
    params:
        settings=plan.report_settings,
    script:
        "../../scripts/report.py"


rule index:
    """One page over all data sets."""
    input:
        summaries=plan.summaries(),
        marker=plan.marker("index"),
    output:
        f"{plan.results}/index.html",
    log:
        f"{plan.results}/.logs/index.log",
    benchmark:
        f"{plan.results}/.logs/index.time.tsv"
    localrule: True
    conda:
        "../envs/tsplib.yaml"
    threads: 1
    resources:
        mem_mb=500,
        runtime=10,
    params:
        settings=plan.index_settings,
    script:
        "../../scripts/index.py"
