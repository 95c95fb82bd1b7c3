$schema: https://json-schema.org/draft/2020-12/schema
description: A tsplib run. Paths are relative to the working directory.
type: object
additionalProperties: false
required: [datasets]
properties:
  datasets:
    description: The data sets, by name.
    type: object
    minProperties: 1
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties: {$ref: "#/$defs/dataset"}
  results:
    description: The folder to write to.
    type: string
    pattern: "^[^{}]+$"
    default: results
  seed:
    description: Sets every fold, permutation and forest.
    type: integer
    minimum: 0
    maximum: 4294967295
    default: 1
  classifiers:
    description: By default ktsp, tsp1 and tsp2, the last two only where there are two classes.
    $ref: "#/$defs/classifiers"
  evaluations:
    description: By default loo, kfold and holdout, the first only up to 2,000 samples; and cohort.
    $ref: "#/$defs/evaluations"
  kfold:
    description: The repeated stratified k-fold evaluation.
    type: object
    additionalProperties: false
    default: {}
    properties:
      folds:
        description: auto is 5, or the size of the smallest class if that is less.
        $ref: "#/$defs/auto_or_count"
        minimum: 2
        default: auto
      repeats: {description: Fresh splits., type: integer, minimum: 1, maximum: 1000, default: 5}
  permutations:
    description: For the tests of pair and panel. auto is up to 1,000, and fewer where the answer is clear; 0 is none.
    $ref: "#/$defs/auto_or_count"
    maximum: 1000000
    default: auto
  rerun_permutations:
    description: How often to rerun one k-fold pass of each classifier on shuffled labels.
    type: integer
    minimum: 0
    maximum: 100000
    default: 0
  shards:
    description: Jobs per search; auto goes by the size of the input. It never changes a result.
    $ref: "#/$defs/auto_or_count"
    minimum: 1
    maximum: 10000
    default: auto
  studies:
    description: Each study is off unless it is set to true or given settings.
    type: object
    additionalProperties: false
    default: {}
    properties:
      simulation:
        description: Leave-one-out accuracy of tsp1 and tsp2 on noisy redraws with a rare class.
        type: [boolean, object]
        additionalProperties: false
        properties:
          genes: {$ref: "#/$defs/study_genes", default: 100}
          sizes: {$ref: "#/$defs/sizes", items: {maximum: 5000}, default: [60, 300]}
          rare_share: {$ref: "#/$defs/share", default: 0.2}
          noise:
            description: The added Gaussian noise, in standard deviations of each gene.
            type: number
            minimum: 0
            default: 0.5
          repeats: {$ref: "#/$defs/repeats", default: 100}
      rates:
        description: Excess risk of the four single-pair classifiers against the training size.
        type: [boolean, object]
        additionalProperties: false
        properties:
          genes: {$ref: "#/$defs/study_genes", default: 100}
          sizes: {$ref: "#/$defs/sizes", default: [20, 80, 320, 1280]}
          shares:
            description: Shares of the rarer class to try.
            type: array
            minItems: 1
            items: {$ref: "#/$defs/share"}
            default: [0.5, 0.2]
          folds: {description: V of ctsp., type: integer, minimum: 2, maximum: 10, default: 5}
          repeats: {$ref: "#/$defs/repeats", default: 30}
      learning_curve:
        description: Held-out balanced accuracy on growing subsets of the data.
        type: [boolean, object]
        additionalProperties: false
        properties:
          classifiers:
            description: Presets.
            type: array
            minItems: 1
            items: {type: string}
            default: [ktsp]
          repeats: {$ref: "#/$defs/repeats", default: 10}
      threshold:
        description: The threshold rule's rate, limit law and interval, and overfitting by margin.
        type: [boolean, object]
        additionalProperties: false
        properties:
          sizes: {$ref: "#/$defs/sizes", minItems: 2, default: [100, 400, 1600, 6400]}
          repeats: {$ref: "#/$defs/repeats", default: 300}

$defs:
  name:
    description: letters, digits and _, then also spaces and . + -
    type: string
    pattern: '^\w([\w .+-]*[\w+])?$'
    maxLength: 100
  auto_or_count: {if: {type: string}, then: {enum: [auto]}, else: {type: integer, minimum: 0}}
  column: {type: [string, integer]}
  label: {type: [string, number, boolean]}
  ids: {type: array, items: {type: [string, integer]}}
  share: {description: The rarer class's share., type: number, minimum: 0.01, maximum: 0.5}
  repeats: {description: Independent draws., type: integer, minimum: 2, maximum: 100000}
  sizes:
    description: Numbers of training samples.
    type: array
    minItems: 1
    uniqueItems: true
    items: {type: integer, minimum: 10, maximum: 50000}
  study_genes:
    description: A list of ids, or how many genes to draw with the seed.
    type: [integer, array]
    minimum: 2
    minItems: 2
    items: {type: string}
  evaluations:
    type: array
    minItems: 1
    uniqueItems: true
    items: {enum: [loo, kfold, holdout, cohort, external]}
  classifiers:
    type: array
    minItems: 1
    items:
      description: A preset's name, or a method with options under a name of your own.
      type: [string, object]
      additionalProperties: false
      required: [method]
      properties:
        name: {$ref: "#/$defs/name"}
        method: {description: A preset., type: string}
        options:
          description: The parameters of the method's Python class, and those below.
          type: object
          properties:
            genes: {description: Ids to search or a file of them., type: [string, array]}
            allowed_pairs: {description: Pairs to search or a file of them., type: [string, array]}
            shared_genes: {description: Use only genes that the test sets have; on with test_on., type: boolean}
            shuffle: {description: Shuffle before dealing the inner folds., type: boolean}
            random_state: {description: Replaces the seed., type: integer, minimum: 0, maximum: 4294967295}
            stage2: {$ref: "#/$defs/classifiers/items"}
  dataset:
    type: object
    additionalProperties: false
    dependentRequired: {url: [sha256], group_pattern: [group], time: [event], event: [time]}
    properties:
      expression: {description: The matrix; or a glob or folder or list of files., type: [string, array], items: {type: string}, minItems: 1}
      samples: {description: The sample sheet; optional if the matrix has the labels., type: string}
      label: {description: The sheet's column of labels; by default `label`., $ref: "#/$defs/column"}
      id: {description: The sheet's column of sample ids; by default found., $ref: "#/$defs/column"}
      positive: {description: The positive class or the event's value., $ref: "#/$defs/label"}
      classes:
        description: The labels to keep, or a mapping from new names to labels.
        type: [array, object]
      label_pattern: {description: A regular expression for the label in free text., type: string}
      group: {description: A column of patients or batches., $ref: "#/$defs/column"}
      group_pattern: {description: A regular expression for the group in free text., type: string}
      time: {description: The column of times to the event or to censoring., $ref: "#/$defs/column"}
      event: {description: The column that says which it was., $ref: "#/$defs/column"}
      cohort: {description: The column of each sample's cohort., $ref: "#/$defs/column"}
      cohorts:
        description: Cohorts by name. Each may replace the keys that say how to read it.
        type: object
        minProperties: 1
        additionalProperties:
          type: object
          additionalProperties: false
          required: [expression]
          properties:
            expression: {$ref: "#/$defs/dataset/properties/expression"}
            samples: {$ref: "#/$defs/dataset/properties/samples"}
            label: {$ref: "#/$defs/dataset/properties/label"}
            id: {$ref: "#/$defs/dataset/properties/id"}
            classes: {$ref: "#/$defs/dataset/properties/classes"}
            label_pattern: {$ref: "#/$defs/dataset/properties/label_pattern"}
            time: {$ref: "#/$defs/dataset/properties/time"}
            event: {$ref: "#/$defs/dataset/properties/event"}
            group: {$ref: "#/$defs/dataset/properties/group"}
            group_pattern: {$ref: "#/$defs/dataset/properties/group_pattern"}
            split: {$ref: "#/$defs/dataset/properties/split"}
            test_samples: {$ref: "#/$defs/dataset/properties/test_samples"}
            layer: {$ref: "#/$defs/dataset/properties/layer"}
            measure: {$ref: "#/$defs/dataset/properties/measure"}
            long: {$ref: "#/$defs/dataset/properties/long"}
            scale: {$ref: "#/$defs/dataset/properties/scale"}
            gene_map: {$ref: "#/$defs/dataset/properties/gene_map"}
            samples_in: {$ref: "#/$defs/dataset/properties/samples_in"}
      split: {description: A column of train / test for holdout., $ref: "#/$defs/column"}
      test_samples: {description: The test samples of holdout., $ref: "#/$defs/ids"}
      clinical: {description: Columns for stepwise., $ref: "#/$defs/ids"}
      missing: {description: What a missing value does., enum: [typical, drop, lowest], default: typical}
      layer: {description: An h5ad layer or R assay or workbook sheet., type: string}
      measure: {description: Which of a sample's measures to read., type: string}
      long: {description: A long table's sample and gene columns., $ref: "#/$defs/ids", minItems: 2, maxItems: 2}
      scale: {description: ct reads -Ct; plain states that higher means more., enum: [ct, Ct, CT, plain]}
      gene_map: {description: A table that links gene ids., type: string}
      samples_in: {description: The matrix's orientation; by default found., enum: [rows, columns]}
      url: {description: Where to get the matrix if `expression` is not set., type: string, pattern: "^https?://"}
      sha256: {description: The checksum that the matrix must have., type: string, pattern: "^[0-9a-fA-F]{64}$"}
      test_on:
        description: Data sets for the external evaluation; by default all the others.
        $ref: "#/$defs/ids"
      classifiers: {description: Replaces the top-level list., $ref: "#/$defs/classifiers"}
      evaluations: {description: Replaces the top-level list., $ref: "#/$defs/evaluations"}
      compare_with_paper: {description: Show Denis's CNS figures., type: boolean, default: false}
      simulate:
        description: Simulate a cohort with planted pairs instead of reading files.
        type: [boolean, object]
        additionalProperties: false
        properties:
          samples: {description: Patients., type: integer, minimum: 10, maximum: 5000, default: 80}
          genes: {description: Genes., type: integer, minimum: 2, maximum: 100000, default: 2000}
          pairs: {description: Planted pairs., type: integer, minimum: 0, default: 5}
          effect: {description: A planted pair's gap in standard deviations., type: number, default: 2.5}
