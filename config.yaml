# A tsplib run. Paths are relative to the folder that you run it from.
# `datasets` alone is a complete config; docs/config.md lists every key.

datasets:
  # SIMULATED data with five planted pairs, so that a first run needs no files.
  # Replace it with an entry like the one below.
  simulated:
    simulate: {samples: 80, genes: 2000, pairs: 5}

  # my_study:
  #   expression: expression.tsv.gz  # genes in rows; also CSV, xlsx, GEO, GCT, h5ad, R, Parquet
  #   samples: samples.tsv           # optional where the matrix file carries the labels
  #   label: diagnosis               # the sheet's column of labels
  #   positive: relapse              # optional: the class that sensitivity refers to
  #   group: patient                 # optional: samples that must stay on one side of a split
  #   cohort: laboratory             # optional: score within each, and leave each out in turn
  #   split: set                     # optional: train / test, for the hold-out evaluation

results: results
seed: 1

# Left out, this is ktsp (recommended), tsp1 and tsp2. Also: ctsp1_V and ctsp2_V for any number of
# folds V, tree, forest, threshold, margin and stepwise. Any of them takes options:
# classifiers:
#   - ktsp
#   - threshold
#   - {name: five_pairs, method: ktsp, options: {k: 5}}

# evaluations: [loo, kfold, holdout]  # the default; also `external`, between data sets

permutations: auto  # up to 1,000; fewer where the answer is clear
shards: auto        # jobs per search; never changes a result
