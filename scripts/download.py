from tsplib.io.download import download
from tsplib.pipeline.job import job

with job(snakemake) as settings:
    download(settings["url"], settings["sha256"], snakemake.output[0])
