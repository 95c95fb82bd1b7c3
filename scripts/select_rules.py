from tsplib.pipeline.fitting import select
from tsplib.pipeline.job import job

with job(snakemake) as settings:
    select(settings, snakemake.input, snakemake.output[0])
