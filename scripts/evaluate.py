from tsplib.pipeline.evaluate import evaluate
from tsplib.pipeline.job import job

with job(snakemake) as settings:
    evaluate(settings, snakemake.input, snakemake.output)
