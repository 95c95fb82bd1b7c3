# Snakemake reads this profile by itself, because it lies beside the Snakefile.
logger: [tsplib]  # progress and verdicts; TSPLIB_VERBOSE=1 shows every job instead
