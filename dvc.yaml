# The pipeline, in the order that `wikined build --until` follows.
# `make deps` writes the lib/ lines: the library code that each stage imports.

vars:
  - python: sh stages/python.sh

stages:
  sample:
    desc: The default dump and word pairs, from the gensim package
    cmd: ${python} stages/sample.py
    outs:
      - artifacts/sample
    deps:
      - stages/sample.py

  extract:
    desc: Articles with their links, and redirects
    cmd: ${python} stages/extract.py
    params:
      - dump
      - extract
    outs:
      - artifacts/articles
      - artifacts/dropped_templates.json
      - artifacts/redirects
      - artifacts/site.json
      - artifacts/skipped.json
    metrics:
      - metrics/extract.json
    deps:
      - ${dump}
      - stages/extract.py
      - lib/wikined/store/arrays.py
      - lib/wikined/store/batches.py
      - lib/wikined/store/lines.py
      - lib/wikined/store/records
      - lib/wikined/store/tables.py
      - lib/wikined/text/titles.py
      - lib/wikined/wiki/articles.py
      - lib/wikined/wiki/dump
      - lib/wikined/wiki/extraction.py
      - lib/wikined/wiki/language_data
      - lib/wikined/wiki/languages.py
      - lib/wikined/wiki/limits.py
      - lib/wikined/wiki/markup
      - lib/wikined/wiki/name_lists.py
      - lib/wikined/wiki/own_pages.py
      - lib/wikined/wiki/params.py
      - lib/wikined/wiki/site.py
      - lib/wikined/wiki/sources.py
      - lib/wikined/wiki/template_store.py

  entities:
    desc: The entities, and each page's role (kb, train, dev or test)
    cmd: ${python} stages/entities.py
    params:
      - entities
      - split
    outs:
      - artifacts/pages.parquet
      - model/entities
    deps:
      - artifacts/articles
      - artifacts/redirects
      - artifacts/site.json
      - stages/entities.py
      - lib/wikined/kb/building/entities.py
      - lib/wikined/kb/building/held_out.py
      - lib/wikined/kb/building/pages.py
      - lib/wikined/kb/building/params.py
      - lib/wikined/kb/building/redirects.py
      - lib/wikined/kb/building/spill.py
      - lib/wikined/kb/entities.py
      - lib/wikined/kb/stored.py
      - lib/wikined/store/arrays.py
      - lib/wikined/store/numbering.py
      - lib/wikined/store/tables.py
      - lib/wikined/text/characters.py
      - lib/wikined/text/columns.py
      - lib/wikined/text/hashing.py
      - lib/wikined/text/scripts.py
      - lib/wikined/text/surfaces.py
      - lib/wikined/text/tokens.py
      - lib/wikined/wiki/site.py

  page_props:
    foreach: ${page_props}
    do:
      desc: The entities' Wikidata ids
      cmd: ${python} stages/page_props.py ${key}
      params:
        - page_props.${key}
      outs:
        - model/wikidata
      deps:
        - ${item}
        - model/entities
        - stages/page_props.py
        - lib/wikined/kb
        - lib/wikined/store
        - lib/wikined/text
        - lib/wikined/wiki

  vocab:
    desc: The words, and the pages as word ids with anchors
    cmd: ${python} stages/vocab.py
    params:
      - vocab
    outs:
      - artifacts/corpus
      - model/words
    deps:
      - artifacts/articles
      - artifacts/pages.parquet
      - model/entities
      - stages/vocab.py
      - lib/wikined/kb/building/pages.py
      - lib/wikined/kb/building/params.py
      - lib/wikined/kb/building/spill.py
      - lib/wikined/kb/building/vocabulary.py
      - lib/wikined/kb/corpus.py
      - lib/wikined/kb/entities.py
      - lib/wikined/kb/stored.py
      - lib/wikined/store/arrays.py
      - lib/wikined/store/lines.py
      - lib/wikined/store/numbering.py
      - lib/wikined/store/tables.py
      - lib/wikined/store/textfile.py
      - lib/wikined/text/characters.py
      - lib/wikined/text/columns.py
      - lib/wikined/text/hashing.py
      - lib/wikined/text/nouns.py
      - lib/wikined/text/scripts.py
      - lib/wikined/text/surfaces.py
      - lib/wikined/text/tokens.py
      - lib/wikined/wiki/site.py

  link_graph:
    desc: Which entities link to which
    cmd: ${python} stages/link_graph.py
    outs:
      - model/graph
    deps:
      - artifacts/articles
      - artifacts/pages.parquet
      - model/entities
      - stages/link_graph.py
      - lib/wikined/kb/building/graph.py
      - lib/wikined/kb/building/pages.py
      - lib/wikined/kb/building/spill.py
      - lib/wikined/kb/entities.py
      - lib/wikined/kb/stored.py
      - lib/wikined/store/arrays.py
      - lib/wikined/store/numbering.py
      - lib/wikined/text/characters.py
      - lib/wikined/text/columns.py
      - lib/wikined/text/hashing.py
      - lib/wikined/text/scripts.py
      - lib/wikined/text/surfaces.py
      - lib/wikined/wiki/site.py

  dictionary:
    desc: From names to entities, with counts
    cmd: ${python} stages/dictionary.py
    params:
      - dictionary
    outs:
      - model/dictionary
    deps:
      - artifacts/articles
      - artifacts/redirects
      - artifacts/pages.parquet
      - model/entities
      - stages/dictionary.py
      - lib/wikined/kb
      - lib/wikined/store
      - lib/wikined/text
      - lib/wikined/wiki

  embed:
    desc: Word and entity vectors in one space
    cmd: ${python} stages/embed.py
    params:
      - embed
    outs:
      - model/vectors
      - plots/loss.csv
    deps:
      - artifacts/corpus
      - model/entities/titles
      - model/words/words
      - model/words/counts.npy
      - model/graph/out_offsets.npy
      - model/graph/out_links.npy
      - stages/embed.py
      - lib/wikined/embedding/precision.py
      - lib/wikined/embedding/products.py
      - lib/wikined/embedding/simd.py
      - lib/wikined/embedding/training/finishing.py
      - lib/wikined/embedding/training/jobs.py
      - lib/wikined/embedding/training/kernel.py
      - lib/wikined/embedding/training/matrix.py
      - lib/wikined/embedding/training/params.py
      - lib/wikined/embedding/training/sampling.py
      - lib/wikined/embedding/training/tiling.py
      - lib/wikined/embedding/training/trainer.py
      - lib/wikined/embedding/training/write_vectors.py
      - lib/wikined/embedding/word_sums.py
      - lib/wikined/kb/corpus.py
      - lib/wikined/store/arrays.py

  context:
    desc: What the words around a name call for, learnt from all anchors
    cmd: ${python} stages/context.py
    params:
      - context
    outs:
      - model/context
    deps:
      - artifacts/articles
      - artifacts/pages.parquet
      - artifacts/corpus
      - model/entities
      - model/words
      - model/vectors
      - stages/context.py
      - lib/wikined/context
      - lib/wikined/embedding
      - lib/wikined/kb
      - lib/wikined/store
      - lib/wikined/text
      - lib/wikined/wiki

  types:
    desc: The type of each entity and of any name, learnt from the infoboxes
    cmd: ${python} stages/entity_types.py
    outs:
      - model/types
    deps:
      - artifacts/articles
      - artifacts/pages.parquet
      - artifacts/corpus
      - model/entities
      - model/words
      - model/vectors
      - model/context
      - stages/entity_types.py
      - lib/wikined/context
      - lib/wikined/embedding
      - lib/wikined/kb
      - lib/wikined/learning/types
      - lib/wikined/store
      - lib/wikined/text
      - lib/wikined/wiki

  usage:
    desc: How each word is written in names and beside them
    cmd: ${python} stages/usage.py
    outs:
      - model/usage
    deps:
      - artifacts/articles
      - artifacts/pages.parquet
      - model/entities
      - model/words
      - model/types
      - stages/usage.py
      - lib/wikined/kb
      - lib/wikined/store
      - lib/wikined/text
      - lib/wikined/wiki

  descriptions:
    desc: The first sentence of each entity's page
    cmd: ${python} stages/descriptions.py
    outs:
      - model/descriptions
    deps:
      - ${dump}
      - artifacts/articles
      - artifacts/pages.parquet
      - model/entities
      - stages/descriptions.py
      - lib/wikined/kb
      - lib/wikined/store
      - lib/wikined/text
      - lib/wikined/wiki

  documents:
    foreach: ${datasets}
    do:
      desc: A labelled set, with its titles resolved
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
        - artifacts/redirects
        - artifacts/pages.parquet
        - model/entities
        - model/descriptions
        - stages/documents.py
        - lib/wikined/datasets
        - lib/wikined/kb
        - lib/wikined/learning
        - lib/wikined/linking
        - lib/wikined/store
        - lib/wikined/text
        - lib/wikined/wiki

  finder:
    desc: Which spans of raw text are mentions, learnt from the held-out pages
    cmd: ${python} stages/finder.py artifacts/documents/wikipedia.parquet
    outs:
      - model/finder
    deps:
      - artifacts/documents/wikipedia.parquet
      - model/entities
      - model/words
      - model/graph
      - model/dictionary
      - model/vectors
      - model/usage
      - model/context
      - model/types
      - stages/finder.py
      - lib/wikined/context
      - lib/wikined/embedding
      - lib/wikined/kb
      - lib/wikined/learning
      - lib/wikined/linking
      - lib/wikined/store
      - lib/wikined/text
      - lib/wikined/wiki

  tune_finder:
    foreach: ${datasets}
    do:
      desc: What a set's own spans add to the finder
      cmd: ${python} stages/tune_finder.py ${key}
      outs:
        - model/tuned_finders/${key}
      deps:
        - artifacts/documents/${key}.parquet
        - model/entities
        - model/words
        - model/graph
        - model/dictionary
        - model/vectors
        - model/usage
        - model/context
        - model/types
        - model/finder
        - stages/tune_finder.py
        - lib/wikined/context
        - lib/wikined/embedding
        - lib/wikined/kb
        - lib/wikined/learning
        - lib/wikined/linking
        - lib/wikined/store
        - lib/wikined/text
        - lib/wikined/wiki

  features:
    foreach: ${datasets}
    do:
      desc: The features of each mention's candidates
      cmd: ${python} stages/features.py ${key}
      params:
        - features
      outs:
        - artifacts/examples/${key}.parquet
        - artifacts/features/${key}.parquet
      deps:
        - artifacts/documents/${key}.parquet
        - model/entities
        - model/words
        - model/graph
        - model/dictionary
        - model/vectors
        - model/usage
        - model/context
        - model/types
        - model/finder
        - stages/features.py
        - lib/wikined/context
        - lib/wikined/embedding
        - lib/wikined/kb
        - lib/wikined/learning
        - lib/wikined/linking
        - lib/wikined/store
        - lib/wikined/text
        - lib/wikined/wiki

  rank:
    foreach: ${datasets}
    do:
      desc: The two rankers and their calibration
      cmd: ${python} stages/rank.py ${key}
      params:
        - features
        - rank.trees
        - rank.learning_rate
        - rank.depth
        - rank.seed
      outs:
        - model/rankers/${key}
      deps:
        - artifacts/examples/${key}.parquet
        - artifacts/features/${key}.parquet
        - model/entities
        - model/words
        - model/graph
        - model/dictionary
        - model/vectors
        - model/usage
        - model/context
        - model/types
        - model/finder
        - stages/rank.py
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
        - model/entities
        - model/words
        - model/graph
        - model/dictionary
        - model/vectors
        - model/usage
        - model/context
        - model/types
        - model/finder
        - model/descriptions
        - model/tuned_finders/${key}
        - model/rankers/wikipedia  # a set without a training split borrows it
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

  wordsim:
    foreach: ${wordsim}
    do:
      desc: Word similarity (Table 1)
      cmd: ${python} stages/wordsim.py ${key}
      params:
        - wordsim.${key}
      metrics:
        - metrics/wordsim/${key}.json
      deps:
        - ${item}
        - model/words
        - model/vectors
        - stages/wordsim.py
        - lib/wikined/datasets
        - lib/wikined/embedding
        - lib/wikined/evaluation
        - lib/wikined/kb
        - lib/wikined/store
        - lib/wikined/text

  relatedness:
    foreach: ${relatedness}
    do:
      desc: Entity relatedness (Table 2)
      cmd: ${python} stages/relatedness.py ${key}
      params:
        - relatedness.${key}
      metrics:
        - metrics/relatedness/${key}.json
      deps:
        - ${item}
        - model/entities
        - model/graph
        - model/vectors
        - stages/relatedness.py
        - lib/wikined/datasets
        - lib/wikined/embedding
        - lib/wikined/evaluation
        - lib/wikined/kb
        - lib/wikined/store
        - lib/wikined/text
        - lib/wikined/wiki

  rank_study:
    foreach: ${datasets}
    do:
      desc: What each group of features adds (Table 4)
      cmd: ${python} stages/rank_study.py ${key}
      params:
        - features
        - rank
      outs:  # not metrics, of which `dvc exp show` would print a column for each figure
        - metrics/study/${key}.json
      deps:
        - artifacts/examples/${key}.parquet
        - artifacts/features/${key}.parquet
        - model/entities
        - model/words
        - model/graph
        - model/dictionary
        - model/vectors
        - model/usage
        - model/context
        - model/types
        - model/finder
        - model/descriptions
        - model/tuned_finders/${key}
        - model/rankers/${key}
        - model/reviews
        - stages/rank_study.py
        - lib/wikined/context
        - lib/wikined/embedding
        - lib/wikined/evaluation
        - lib/wikined/kb
        - lib/wikined/learning
        - lib/wikined/linking
        - lib/wikined/store
        - lib/wikined/text
        - lib/wikined/wiki

  report:
    desc: Every result in one page
    cmd: ${python} stages/report.py
    params:
      - params.yaml:
    outs:
      - report.html
      - plots/importance.csv
    deps:
      - artifacts/documents
      - artifacts/predictions
      - artifacts/unresolved
      - metrics
      - model
      - plots/loss.csv
      - stages/report.py
      - lib/wikined/context
      - lib/wikined/embedding
      - lib/wikined/evaluation
      - lib/wikined/kb
      - lib/wikined/learning
      - lib/wikined/linking
      - lib/wikined/store
      - lib/wikined/text
      - lib/wikined/wiki

plots:
  - plots/loss.csv:
      title: Training loss of each objective
      x: epoch
      y: [words, anchors, graph]
  - plots/importance.csv:
      title: Share of the ranker's gain
      template: bar_horizontal
      x: share
      y: feature
  - plots/calibration:
      x: confidence
      y: accuracy
  - plots/errors:
      template: bar_horizontal
      x: errors
      y: kind
