from tsplib.pipeline.fitting import rerun
from tsplib.pipeline.job import job

with job(snakemake) as settings:
    rerun(settings, snakemake.input, snakemake.output[0])
