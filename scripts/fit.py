from tsplib.pipeline.fitting import fit
from tsplib.pipeline.job import job

with job(snakemake) as settings:
    fit(settings, snakemake.input, snakemake.wildcards.shard, snakemake.output[0])
