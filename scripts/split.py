from tsplib.pipeline.fitting import split
from tsplib.pipeline.job import job

with job(snakemake) as settings:
    split(settings, snakemake.input, snakemake.output[0])
