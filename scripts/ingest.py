from tsplib.pipeline.ingest import ingest
from tsplib.pipeline.job import job

with job(snakemake) as settings:
    ingest(settings, snakemake.output[0])
