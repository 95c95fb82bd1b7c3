# tsplib run config.yaml --slurm, or: snakemake --profile workflow/profiles/slurm
# Add your site's account and partition, for example
#   --default-resources slurm_account=lab slurm_partition=short
executor: slurm
jobs: 100
local-cores: 2
retries: 2  # each retry doubles the memory and the run time
latency-wait: 30
rerun-incomplete: true
show-failed-logs: true
