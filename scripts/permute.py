from tsplib.pipeline.fitting import permute
from tsplib.pipeline.job import job

with job(snakemake) as settings:
    permute(settings, snakemake.input, snakemake.wildcards.shard, snakemake.output[0])
