from tsplib.pipeline.job import job
from tsplib.pipeline.study import run_study

with job(snakemake) as settings:
    run_study(settings, snakemake.input, snakemake.output[0])
