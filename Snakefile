from snakemake.logging import logger

from tsplib.pipeline.plan import make_plan
from tsplib.settings.config import default_config

# `--configfile` merges into this directive, which would run the demo beside the user's data.
if "datasets" not in config:

    configfile: default_config()


plan = make_plan(config, workflow, as_module=workflow.main_snakefile != workflow.snakefile)
RESULTS = f"{plan.results}/{{dataset}}"
WORK = f"{RESULTS}/work"
LOGS = f"{RESULTS}/logs"


report: "workflow/report/workflow.rst"


wildcard_constraints:
    dataset=plan.dataset_pattern,
    name="[^/]+",
    shard=r"\d+-of-\d+",


include: "workflow/rules/settings.smk"
include: "workflow/rules/ingest.smk"
include: "workflow/rules/split.smk"
include: "workflow/rules/fit.smk"
include: "workflow/rules/permute.smk"
include: "workflow/rules/studies.smk"
include: "workflow/rules/evaluate.smk"
include: "workflow/rules/report.smk"


rule all:
    default_target: True
    input:
        plan.targets(),


plan.announce(logger)
