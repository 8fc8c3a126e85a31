# The pipeline of a catalogue, or of a build on a base. It becomes that project's dvc.yaml.
# `make deps` writes the lib/ lines: the library files that each stage's script imports.

vars:
  - python: sh stages/python.sh

stages:
  base:
    desc: A copy of what the build takes from its base
    cmd: ${python} stages/base.py
    params:
      - base
    outs:
      - artifacts/documents/base
      - model/base
    deps:
      - stages/base.py

  entries:
    desc: The catalogue's rows, after those of the base
    cmd: ${python} stages/entries.py
    params:
      - dump
      - catalogue.language
    outs:
      - model/entries
    deps:
      - ${dump}
      - artifacts/documents/base
      - stages/entries.py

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
      deps:
        - ${item}
        - artifacts/documents/base
        - model/entries
        - stages/documents.py

  catalogue:
    desc: The index of the names, and the finder and ranker of the entries
    cmd: ${python} stages/catalogue.py
    params:
      - datasets
      - catalogue
      - rank
    outs:
      - model/names
      - model/tallies
      - model/catalogue_finder
      - model/catalogue_ranker
    deps:
      - artifacts/documents
      - model/entries
      - stages/catalogue.py

  tune_base:
    foreach: ${datasets}
    do:
      desc: What a set's labels add to the finder and the ranker of the base's wiki
      cmd: ${python} stages/tune_base.py ${key}
      params:
        - rank
      outs:
        - model/tuned_finders/${key}
        - model/rankers/${key}
      deps:
        - artifacts/documents/base
        - artifacts/documents/${key}.parquet
        - stages/tune_base.py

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
        - model/catalogue_finder
        - model/catalogue_ranker
        - model/tuned_finders/${key}
        - model/rankers/${key}
        - stages/evaluate.py
