from tsplib.pipeline.job import job
from tsplib.pipeline.publish import publish_index

with job(snakemake) as settings:
    publish_index(snakemake.input.summaries, snakemake.output[0])
