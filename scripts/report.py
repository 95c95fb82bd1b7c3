from tsplib.pipeline.job import job
from tsplib.pipeline.publish import publish_report

with job(snakemake) as settings:
    publish_report(settings, snakemake.input[0], snakemake.output)
