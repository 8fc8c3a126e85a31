# The pipeline of a catalogue, or of a build on a base. It becomes that project's dvc.yaml.
# `make deps` writes the lib/ lines: the folders of the library that each stage imports.

vars:
  - python: sh stages/python.sh

stages:
  base:
    desc: A copy of what the build takes from its base
    cmd: ${python} stages/catalogue/base.py
    params:
      - base
    outs:
      - artifacts/documents/base
      - model/base
    deps:
      - stages/catalogue/base.py
      - lib/wikined/embedding
      - lib/wikined/kb
      - lib/wikined/learning/catalogue
      - lib/wikined/linking
      - lib/wikined/store
      - lib/wikined/text

  entries:
    desc: The catalogue's rows, after those of the base
    cmd: ${python} stages/catalogue/entries.py
    params:
      - dump
      - catalogue.columns
      - catalogue.language
    outs:
      - artifacts/entries.parquet
      - model/entries
      - model/traits
    deps:
      - ${dump}
      - artifacts/documents/base
      - stages/catalogue/entries.py
      - lib/wikined/embedding
      - lib/wikined/kb
      - lib/wikined/learning/catalogue
      - lib/wikined/linking
      - lib/wikined/store
      - lib/wikined/text
      - lib/wikined/wiki

  documents:
    foreach: ${datasets}
    do:
      desc: A labelled set, with its ids and titles resolved
      cmd: ${python} stages/documents.py ${key}
      params:
        - datasets.${key}
      outs:
        - artifacts/documents/${key}.parquet
        - artifacts/unresolved/${key}.json
        - artifacts/skipped_mentions/${key}.json
        - model/reviews/${key}
      deps:
        - ${item}
        - artifacts/documents/base
        - model/entries
        - stages/documents.py
        - lib/wikined/datasets
        - lib/wikined/kb
        - lib/wikined/learning
        - lib/wikined/linking
        - lib/wikined/store
        - lib/wikined/text
        - lib/wikined/wiki

  catalogue:
    desc: The index of the names, and the finder and ranker of the entries
    cmd: ${python} stages/catalogue/index.py
    params:
      - datasets
      - catalogue
      - rank
    outs:
      - model/names
      - model/tallies
      - model/ties
      - model/catalogue_finder
      - model/catalogue_ranker
    deps:
      - artifacts/documents
      - artifacts/entries.parquet
      - model/entries
      - stages/catalogue/index.py
      - lib/wikined/context
      - lib/wikined/embedding
      - lib/wikined/kb
      - lib/wikined/learning
      - lib/wikined/linking
      - lib/wikined/store
      - lib/wikined/text
      - lib/wikined/wiki

  tune_base:
    foreach: ${datasets}
    do:
      desc: What a set's labels add to the finder and the ranker of the base's wiki
      cmd: ${python} stages/catalogue/tune_base.py ${key}
      params:
        - rank
      outs:
        - model/tuned_finders/${key}
        - model/rankers/${key}
      deps:
        - artifacts/documents/base
        - artifacts/documents/${key}.parquet
        - stages/catalogue/tune_base.py
        - lib/wikined/context
        - lib/wikined/embedding
        - lib/wikined/kb
        - lib/wikined/learning
        - lib/wikined/linking
        - lib/wikined/store
        - lib/wikined/text
        - lib/wikined/wiki

  evaluate:
    foreach: ${datasets}
    do:
      desc: The saved linker's scores and predictions
      cmd: ${python} stages/evaluate.py ${key}
      outs:
        - artifacts/predictions/${key}.parquet
        - plots/calibration/${key}.csv
        - plots/errors/${key}.csv
      metrics:
        - metrics/${key}.json
      deps:
        - artifacts/documents/${key}.parquet
        - artifacts/documents/base
        - model/entries
        - model/names
        - model/tallies
        - model/ties
        - model/catalogue_finder
        - model/catalogue_ranker
        - model/tuned_finders/${key}
        - model/rankers/${key}
        - model/reviews
        - stages/evaluate.py
        - lib/wikined/context
        - lib/wikined/datasets
        - lib/wikined/embedding
        - lib/wikined/evaluation
        - lib/wikined/kb
        - lib/wikined/learning
        - lib/wikined/linking
        - lib/wikined/store
        - lib/wikined/text
        - lib/wikined/wiki

  report:
    foreach: ${datasets}
    do:
      desc: A set's scores and errors in one page
      cmd: ${python} stages/catalogue/set_report.py ${key}
      params:
        - params.yaml:
      outs:
        - reports/${key}.html
      deps:
        - artifacts/documents
        - artifacts/predictions/${key}.parquet
        - artifacts/unresolved/${key}.json
        - metrics/${key}.json
        - model/entries
        - model/rankers/${key}
        - stages/catalogue/set_report.py
        - lib/wikined/context
        - lib/wikined/embedding
        - lib/wikined/evaluation
        - lib/wikined/kb
        - lib/wikined/learning
        - lib/wikined/linking
        - lib/wikined/store
        - lib/wikined/text
        - lib/wikined/wiki
