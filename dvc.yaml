# The pipeline, in the order that `wikined build --until` follows.
# `make deps` writes the lib/ lines: the library files that each stage's script imports.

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
      - lib/wikined/store/tables.py
      - lib/wikined/wiki/articles.py
      - lib/wikined/wiki/dump
      - lib/wikined/wiki/extraction.py
      - lib/wikined/wiki/language_data
      - lib/wikined/wiki/languages.py
      - lib/wikined/wiki/limits.py
      - lib/wikined/wiki/markup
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
      - lib/wikined/kb/build_entities.py
      - lib/wikined/kb/entities.py
      - lib/wikined/kb/pages.py
      - lib/wikined/kb/params.py
      - lib/wikined/kb/redirects.py
      - lib/wikined/kb/spill.py
      - lib/wikined/kb/split.py
      - lib/wikined/kb/stored.py
      - lib/wikined/store/arrays.py
      - lib/wikined/store/tables.py
      - lib/wikined/text/characters.py
      - lib/wikined/text/columns.py
      - lib/wikined/text/hashing.py
      - lib/wikined/text/scripts.py
      - lib/wikined/text/surfaces.py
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
        - lib/wikined/kb/build_wikidata.py
        - lib/wikined/kb/entities.py
        - lib/wikined/kb/stored.py
        - lib/wikined/store/arrays.py
        - lib/wikined/text/characters.py
        - lib/wikined/text/scripts.py
        - lib/wikined/text/surfaces.py
        - lib/wikined/wiki/dump/bzip2_blocks.py
        - lib/wikined/wiki/dump/files.py
        - lib/wikined/wiki/dump/page_props.py
        - lib/wikined/wiki/site.py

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
      - lib/wikined/kb/build_vocabulary.py
      - lib/wikined/kb/corpus.py
      - lib/wikined/kb/entities.py
      - lib/wikined/kb/pages.py
      - lib/wikined/kb/params.py
      - lib/wikined/kb/spill.py
      - lib/wikined/kb/stored.py
      - lib/wikined/store/arrays.py
      - lib/wikined/store/lines.py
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
      - lib/wikined/kb/build_graph.py
      - lib/wikined/kb/entities.py
      - lib/wikined/kb/pages.py
      - lib/wikined/kb/spill.py
      - lib/wikined/kb/stored.py
      - lib/wikined/store/arrays.py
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
      - lib/wikined/kb/build_dictionary.py
      - lib/wikined/kb/derived_names.py
      - lib/wikined/kb/entities.py
      - lib/wikined/kb/link_probability.py
      - lib/wikined/kb/name_rows.py
      - lib/wikined/kb/pages.py
      - lib/wikined/kb/params.py
      - lib/wikined/kb/redirects.py
      - lib/wikined/kb/spill.py
      - lib/wikined/kb/stored.py
      - lib/wikined/store/arrays.py
      - lib/wikined/store/tables.py
      - lib/wikined/text/characters.py
      - lib/wikined/text/columns.py
      - lib/wikined/text/hashing.py
      - lib/wikined/text/matching.py
      - lib/wikined/text/scripts.py
      - lib/wikined/text/surfaces.py
      - lib/wikined/text/titles.py
      - lib/wikined/text/tokens.py
      - lib/wikined/wiki/site.py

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
      - stages/usage.py
      - lib/wikined/kb/build_usage.py
      - lib/wikined/kb/derived_names.py
      - lib/wikined/kb/entities.py
      - lib/wikined/kb/pages.py
      - lib/wikined/kb/spill.py
      - lib/wikined/kb/stored.py
      - lib/wikined/kb/usage.py
      - lib/wikined/kb/vocabulary.py
      - lib/wikined/store/arrays.py
      - lib/wikined/text/characters.py
      - lib/wikined/text/columns.py
      - lib/wikined/text/hashing.py
      - lib/wikined/text/scripts.py
      - lib/wikined/text/surfaces.py
      - lib/wikined/text/titles.py
      - lib/wikined/text/tokens.py
      - lib/wikined/text/typography.py
      - lib/wikined/wiki/site.py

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
      - lib/wikined/embedding/co_links.py
      - lib/wikined/embedding/finishing.py
      - lib/wikined/embedding/jobs.py
      - lib/wikined/embedding/kernel.py
      - lib/wikined/embedding/matrix.py
      - lib/wikined/embedding/own_words.py
      - lib/wikined/embedding/params.py
      - lib/wikined/embedding/precision.py
      - lib/wikined/embedding/products.py
      - lib/wikined/embedding/projection.py
      - lib/wikined/embedding/sampling.py
      - lib/wikined/embedding/simd.py
      - lib/wikined/embedding/surroundings.py
      - lib/wikined/embedding/tiling.py
      - lib/wikined/embedding/trainer.py
      - lib/wikined/embedding/word_sums.py
      - lib/wikined/embedding/write_vectors.py
      - lib/wikined/kb/corpus.py
      - lib/wikined/store/arrays.py

  types:
    desc: Each entity's type, learnt from the infoboxes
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
      - stages/entity_types.py
      - lib/wikined/embedding/packed.py
      - lib/wikined/embedding/vectors.py
      - lib/wikined/kb/corpus.py
      - lib/wikined/kb/entities.py
      - lib/wikined/kb/entity_types.py
      - lib/wikined/kb/pages.py
      - lib/wikined/kb/spill.py
      - lib/wikined/kb/stored.py
      - lib/wikined/kb/vocabulary.py
      - lib/wikined/learning/types
      - lib/wikined/store/arrays.py
      - lib/wikined/text/characters.py
      - lib/wikined/text/columns.py
      - lib/wikined/text/hashing.py
      - lib/wikined/text/scripts.py
      - lib/wikined/text/surfaces.py
      - lib/wikined/text/titles.py
      - lib/wikined/text/tokens.py
      - lib/wikined/wiki/site.py
      - lib/wikined/wiki/type_clues.py
      - lib/wikined/wiki/type_clues.toml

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
      - lib/wikined/kb/build_descriptions.py
      - lib/wikined/kb/descriptions.py
      - lib/wikined/kb/entities.py
      - lib/wikined/kb/pages.py
      - lib/wikined/kb/spill.py
      - lib/wikined/kb/stored.py
      - lib/wikined/store/arrays.py
      - lib/wikined/store/batches.py
      - lib/wikined/store/lines.py
      - lib/wikined/store/records
      - lib/wikined/text/characters.py
      - lib/wikined/text/columns.py
      - lib/wikined/text/hashing.py
      - lib/wikined/text/scripts.py
      - lib/wikined/text/sentences.py
      - lib/wikined/text/surfaces.py
      - lib/wikined/wiki/articles.py
      - lib/wikined/wiki/catalogue.py
      - lib/wikined/wiki/dump/bzip2_blocks.py
      - lib/wikined/wiki/dump/files.py
      - lib/wikined/wiki/dump/header.py
      - lib/wikined/wiki/dump/page_splitter.py
      - lib/wikined/wiki/dump/pages.py
      - lib/wikined/wiki/language_data
      - lib/wikined/wiki/languages.py
      - lib/wikined/wiki/limits.py
      - lib/wikined/wiki/markup
      - lib/wikined/wiki/own_pages.py
      - lib/wikined/wiki/params.py
      - lib/wikined/wiki/site.py
      - lib/wikined/wiki/sources.py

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
      deps:
        - ${item}
        - artifacts/redirects
        - artifacts/pages.parquet
        - model/entities
        - model/descriptions
        - stages/documents.py
        - lib/wikined/datasets/aida.py
        - lib/wikined/datasets/detect.py
        - lib/wikined/datasets/from_records.py
        - lib/wikined/datasets/gold.py
        - lib/wikined/datasets/held_out.py
        - lib/wikined/datasets/nif.py
        - lib/wikined/datasets/offsets.py
        - lib/wikined/datasets/pprforned.py
        - lib/wikined/datasets/tac.py
        - lib/wikined/datasets/titles.py
        - lib/wikined/datasets/turtle.py
        - lib/wikined/datasets/wned.py
        - lib/wikined/datasets/xmlfile.py
        - lib/wikined/kb/descriptions.py
        - lib/wikined/kb/entities.py
        - lib/wikined/kb/entity_types.py
        - lib/wikined/kb/entries.py
        - lib/wikined/kb/known_entities.py
        - lib/wikined/kb/redirects.py
        - lib/wikined/kb/stored.py
        - lib/wikined/learning/stored_documents.py
        - lib/wikined/linking/documents.py
        - lib/wikined/linking/mentions/given.py
        - lib/wikined/store/arrays.py
        - lib/wikined/store/batches.py
        - lib/wikined/store/lines.py
        - lib/wikined/store/records
        - lib/wikined/store/tables.py
        - lib/wikined/store/textfile.py
        - lib/wikined/text/characters.py
        - lib/wikined/text/columns.py
        - lib/wikined/text/hashing.py
        - lib/wikined/text/scripts.py
        - lib/wikined/text/surfaces.py
        - lib/wikined/wiki/site.py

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
      - model/types
      - stages/finder.py
      - lib/wikined/embedding/dots.py
      - lib/wikined/embedding/packed.py
      - lib/wikined/embedding/precision.py
      - lib/wikined/embedding/products.py
      - lib/wikined/embedding/simd.py
      - lib/wikined/embedding/surroundings.py
      - lib/wikined/embedding/vectors.py
      - lib/wikined/embedding/word_sums.py
      - lib/wikined/kb/dictionary.py
      - lib/wikined/kb/entities.py
      - lib/wikined/kb/entity_types.py
      - lib/wikined/kb/entries.py
      - lib/wikined/kb/entry_names.py
      - lib/wikined/kb/graph.py
      - lib/wikined/kb/stored.py
      - lib/wikined/kb/tallies.py
      - lib/wikined/kb/usage.py
      - lib/wikined/kb/vocabulary.py
      - lib/wikined/learning/annotated.py
      - lib/wikined/learning/boosting.py
      - lib/wikined/learning/completion.py
      - lib/wikined/learning/examples.py
      - lib/wikined/learning/feature_table.py
      - lib/wikined/learning/finder_training.py
      - lib/wikined/learning/name_habits.py
      - lib/wikined/learning/rank_params.py
      - lib/wikined/learning/slips.py
      - lib/wikined/learning/stored_documents.py
      - lib/wikined/learning/thinning.py
      - lib/wikined/learning/variations.py
      - lib/wikined/linking/candidates.py
      - lib/wikined/linking/catalogue/catalogue.py
      - lib/wikined/linking/catalogue/context.py
      - lib/wikined/linking/catalogue/matches.py
      - lib/wikined/linking/catalogue/passage.py
      - lib/wikined/linking/documents.py
      - lib/wikined/linking/evidence.py
      - lib/wikined/linking/features
      - lib/wikined/linking/groups.py
      - lib/wikined/linking/knowledge.py
      - lib/wikined/linking/mentions/cleaning.py
      - lib/wikined/linking/mentions/finder.py
      - lib/wikined/linking/mentions/people.py
      - lib/wikined/linking/mentions/proposals.py
      - lib/wikined/linking/mentions/short_forms.py
      - lib/wikined/linking/mentions/span_features.py
      - lib/wikined/linking/mentions/unlinked_words.py
      - lib/wikined/linking/mentions/whole_text.py
      - lib/wikined/linking/mentions/words.py
      - lib/wikined/linking/passage.py
      - lib/wikined/linking/passage_reader.py
      - lib/wikined/linking/ranking/forest.py
      - lib/wikined/linking/ranking/forest_kernel.py
      - lib/wikined/linking/ranking/scorer.py
      - lib/wikined/linking/readings.py
      - lib/wikined/linking/recipe.py
      - lib/wikined/linking/remembered.py
      - lib/wikined/linking/sections.py
      - lib/wikined/store/arrays.py
      - lib/wikined/store/batches.py
      - lib/wikined/store/lines.py
      - lib/wikined/store/lists.py
      - lib/wikined/store/tables.py
      - lib/wikined/store/textfile.py
      - lib/wikined/text/characters.py
      - lib/wikined/text/comparing.py
      - lib/wikined/text/hashing.py
      - lib/wikined/text/matching.py
      - lib/wikined/text/nouns.py
      - lib/wikined/text/scripts.py
      - lib/wikined/text/stems.py
      - lib/wikined/text/surfaces.py
      - lib/wikined/text/titles.py
      - lib/wikined/text/tokens.py
      - lib/wikined/text/typography.py
      - lib/wikined/wiki/site.py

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
        - model/types
        - model/finder
        - stages/tune_finder.py
        - lib/wikined/embedding/dots.py
        - lib/wikined/embedding/packed.py
        - lib/wikined/embedding/precision.py
        - lib/wikined/embedding/products.py
        - lib/wikined/embedding/simd.py
        - lib/wikined/embedding/surroundings.py
        - lib/wikined/embedding/vectors.py
        - lib/wikined/embedding/word_sums.py
        - lib/wikined/kb/dictionary.py
        - lib/wikined/kb/entities.py
        - lib/wikined/kb/entity_types.py
        - lib/wikined/kb/entries.py
        - lib/wikined/kb/entry_names.py
        - lib/wikined/kb/graph.py
        - lib/wikined/kb/stored.py
        - lib/wikined/kb/tallies.py
        - lib/wikined/kb/usage.py
        - lib/wikined/kb/vocabulary.py
        - lib/wikined/learning/annotated.py
        - lib/wikined/learning/boosting.py
        - lib/wikined/learning/completion.py
        - lib/wikined/learning/examples.py
        - lib/wikined/learning/feature_table.py
        - lib/wikined/learning/finder_training.py
        - lib/wikined/learning/name_habits.py
        - lib/wikined/learning/rank_params.py
        - lib/wikined/learning/slips.py
        - lib/wikined/learning/stored_documents.py
        - lib/wikined/learning/thinning.py
        - lib/wikined/learning/variations.py
        - lib/wikined/linking/candidates.py
        - lib/wikined/linking/catalogue/catalogue.py
        - lib/wikined/linking/catalogue/context.py
        - lib/wikined/linking/catalogue/matches.py
        - lib/wikined/linking/catalogue/passage.py
        - lib/wikined/linking/documents.py
        - lib/wikined/linking/evidence.py
        - lib/wikined/linking/features
        - lib/wikined/linking/groups.py
        - lib/wikined/linking/knowledge.py
        - lib/wikined/linking/mentions/cleaning.py
        - lib/wikined/linking/mentions/finder.py
        - lib/wikined/linking/mentions/people.py
        - lib/wikined/linking/mentions/proposals.py
        - lib/wikined/linking/mentions/short_forms.py
        - lib/wikined/linking/mentions/span_features.py
        - lib/wikined/linking/mentions/unlinked_words.py
        - lib/wikined/linking/mentions/whole_text.py
        - lib/wikined/linking/mentions/words.py
        - lib/wikined/linking/passage.py
        - lib/wikined/linking/passage_reader.py
        - lib/wikined/linking/ranking/forest.py
        - lib/wikined/linking/ranking/forest_kernel.py
        - lib/wikined/linking/ranking/scorer.py
        - lib/wikined/linking/readings.py
        - lib/wikined/linking/recipe.py
        - lib/wikined/linking/remembered.py
        - lib/wikined/linking/sections.py
        - lib/wikined/store/arrays.py
        - lib/wikined/store/batches.py
        - lib/wikined/store/lines.py
        - lib/wikined/store/lists.py
        - lib/wikined/store/tables.py
        - lib/wikined/store/textfile.py
        - lib/wikined/text/characters.py
        - lib/wikined/text/comparing.py
        - lib/wikined/text/hashing.py
        - lib/wikined/text/matching.py
        - lib/wikined/text/nouns.py
        - lib/wikined/text/scripts.py
        - lib/wikined/text/stems.py
        - lib/wikined/text/surfaces.py
        - lib/wikined/text/titles.py
        - lib/wikined/text/tokens.py
        - lib/wikined/text/typography.py
        - lib/wikined/wiki/site.py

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
        - model/types
        - model/finder
        - stages/features.py
        - lib/wikined/embedding/dots.py
        - lib/wikined/embedding/packed.py
        - lib/wikined/embedding/precision.py
        - lib/wikined/embedding/products.py
        - lib/wikined/embedding/simd.py
        - lib/wikined/embedding/surroundings.py
        - lib/wikined/embedding/vectors.py
        - lib/wikined/embedding/word_sums.py
        - lib/wikined/kb/dictionary.py
        - lib/wikined/kb/entities.py
        - lib/wikined/kb/entity_types.py
        - lib/wikined/kb/entries.py
        - lib/wikined/kb/entry_names.py
        - lib/wikined/kb/graph.py
        - lib/wikined/kb/stored.py
        - lib/wikined/kb/tallies.py
        - lib/wikined/kb/usage.py
        - lib/wikined/kb/vocabulary.py
        - lib/wikined/learning/annotated.py
        - lib/wikined/learning/completion.py
        - lib/wikined/learning/examples.py
        - lib/wikined/learning/feature_params.py
        - lib/wikined/learning/feature_table.py
        - lib/wikined/learning/name_habits.py
        - lib/wikined/learning/slips.py
        - lib/wikined/learning/stored_documents.py
        - lib/wikined/learning/thinning.py
        - lib/wikined/learning/variations.py
        - lib/wikined/linking/candidates.py
        - lib/wikined/linking/catalogue/catalogue.py
        - lib/wikined/linking/catalogue/context.py
        - lib/wikined/linking/catalogue/matches.py
        - lib/wikined/linking/catalogue/passage.py
        - lib/wikined/linking/documents.py
        - lib/wikined/linking/evidence.py
        - lib/wikined/linking/features
        - lib/wikined/linking/groups.py
        - lib/wikined/linking/knowledge.py
        - lib/wikined/linking/mentions/cleaning.py
        - lib/wikined/linking/mentions/finder.py
        - lib/wikined/linking/mentions/people.py
        - lib/wikined/linking/mentions/proposals.py
        - lib/wikined/linking/mentions/short_forms.py
        - lib/wikined/linking/mentions/span_features.py
        - lib/wikined/linking/mentions/unlinked_words.py
        - lib/wikined/linking/mentions/whole_text.py
        - lib/wikined/linking/mentions/words.py
        - lib/wikined/linking/passage.py
        - lib/wikined/linking/passage_reader.py
        - lib/wikined/linking/ranking/forest.py
        - lib/wikined/linking/ranking/forest_kernel.py
        - lib/wikined/linking/readings.py
        - lib/wikined/linking/recipe.py
        - lib/wikined/linking/remembered.py
        - lib/wikined/linking/sections.py
        - lib/wikined/store/arrays.py
        - lib/wikined/store/batches.py
        - lib/wikined/store/lines.py
        - lib/wikined/store/lists.py
        - lib/wikined/store/tables.py
        - lib/wikined/store/textfile.py
        - lib/wikined/text/characters.py
        - lib/wikined/text/comparing.py
        - lib/wikined/text/hashing.py
        - lib/wikined/text/matching.py
        - lib/wikined/text/nouns.py
        - lib/wikined/text/scripts.py
        - lib/wikined/text/stems.py
        - lib/wikined/text/surfaces.py
        - lib/wikined/text/titles.py
        - lib/wikined/text/tokens.py
        - lib/wikined/text/typography.py
        - lib/wikined/wiki/site.py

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
        - model/types
        - model/finder
        - stages/rank.py
        - lib/wikined/embedding/dots.py
        - lib/wikined/embedding/packed.py
        - lib/wikined/embedding/precision.py
        - lib/wikined/embedding/products.py
        - lib/wikined/embedding/simd.py
        - lib/wikined/embedding/surroundings.py
        - lib/wikined/embedding/vectors.py
        - lib/wikined/embedding/word_sums.py
        - lib/wikined/kb/dictionary.py
        - lib/wikined/kb/entities.py
        - lib/wikined/kb/entity_types.py
        - lib/wikined/kb/entries.py
        - lib/wikined/kb/entry_names.py
        - lib/wikined/kb/graph.py
        - lib/wikined/kb/stored.py
        - lib/wikined/kb/tallies.py
        - lib/wikined/kb/usage.py
        - lib/wikined/kb/vocabulary.py
        - lib/wikined/learning/annotated.py
        - lib/wikined/learning/boosting.py
        - lib/wikined/learning/completion.py
        - lib/wikined/learning/examples.py
        - lib/wikined/learning/feature_params.py
        - lib/wikined/learning/feature_table.py
        - lib/wikined/learning/labelled_names.py
        - lib/wikined/learning/name_habits.py
        - lib/wikined/learning/rank_params.py
        - lib/wikined/learning/slips.py
        - lib/wikined/learning/stored_documents.py
        - lib/wikined/learning/thinning.py
        - lib/wikined/learning/training.py
        - lib/wikined/learning/variations.py
        - lib/wikined/linking/candidates.py
        - lib/wikined/linking/catalogue/catalogue.py
        - lib/wikined/linking/catalogue/context.py
        - lib/wikined/linking/catalogue/matches.py
        - lib/wikined/linking/catalogue/passage.py
        - lib/wikined/linking/documents.py
        - lib/wikined/linking/evidence.py
        - lib/wikined/linking/features
        - lib/wikined/linking/groups.py
        - lib/wikined/linking/knowledge.py
        - lib/wikined/linking/labelled_names.py
        - lib/wikined/linking/mentions/cleaning.py
        - lib/wikined/linking/mentions/finder.py
        - lib/wikined/linking/mentions/listed.py
        - lib/wikined/linking/mentions/people.py
        - lib/wikined/linking/mentions/proposals.py
        - lib/wikined/linking/mentions/short_forms.py
        - lib/wikined/linking/mentions/span_features.py
        - lib/wikined/linking/mentions/unlinked_words.py
        - lib/wikined/linking/mentions/whole_text.py
        - lib/wikined/linking/mentions/words.py
        - lib/wikined/linking/passage.py
        - lib/wikined/linking/passage_reader.py
        - lib/wikined/linking/ranking/forest.py
        - lib/wikined/linking/ranking/forest_kernel.py
        - lib/wikined/linking/ranking/ranker.py
        - lib/wikined/linking/ranking/scorer.py
        - lib/wikined/linking/readings.py
        - lib/wikined/linking/recipe.py
        - lib/wikined/linking/remembered.py
        - lib/wikined/linking/sections.py
        - lib/wikined/store/arrays.py
        - lib/wikined/store/batches.py
        - lib/wikined/store/lines.py
        - lib/wikined/store/lists.py
        - lib/wikined/store/tables.py
        - lib/wikined/store/textfile.py
        - lib/wikined/text/characters.py
        - lib/wikined/text/comparing.py
        - lib/wikined/text/hashing.py
        - lib/wikined/text/matching.py
        - lib/wikined/text/nouns.py
        - lib/wikined/text/scripts.py
        - lib/wikined/text/stems.py
        - lib/wikined/text/surfaces.py
        - lib/wikined/text/titles.py
        - lib/wikined/text/tokens.py
        - lib/wikined/text/typography.py
        - lib/wikined/wiki/site.py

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
        - model/types
        - model/finder
        - model/descriptions
        - model/tuned_finders/${key}
        - model/rankers/wikipedia  # a set without a training split borrows it
        - model/rankers/${key}
        - stages/evaluate.py
        - lib/wikined/datasets/aida.py
        - lib/wikined/datasets/detect.py
        - lib/wikined/datasets/from_records.py
        - lib/wikined/datasets/gold.py
        - lib/wikined/datasets/nif.py
        - lib/wikined/datasets/offsets.py
        - lib/wikined/datasets/pprforned.py
        - lib/wikined/datasets/tac.py
        - lib/wikined/datasets/titles.py
        - lib/wikined/datasets/turtle.py
        - lib/wikined/datasets/wned.py
        - lib/wikined/datasets/xmlfile.py
        - lib/wikined/embedding/dots.py
        - lib/wikined/embedding/packed.py
        - lib/wikined/embedding/precision.py
        - lib/wikined/embedding/products.py
        - lib/wikined/embedding/simd.py
        - lib/wikined/embedding/surroundings.py
        - lib/wikined/embedding/vectors.py
        - lib/wikined/embedding/word_sums.py
        - lib/wikined/evaluation/error_kinds.py
        - lib/wikined/evaluation/labelled.py
        - lib/wikined/evaluation/measures.py
        - lib/wikined/evaluation/outcomes.py
        - lib/wikined/evaluation/plots.py
        - lib/wikined/evaluation/scores.py
        - lib/wikined/kb/descriptions.py
        - lib/wikined/kb/dictionary.py
        - lib/wikined/kb/entities.py
        - lib/wikined/kb/entity_types.py
        - lib/wikined/kb/entries.py
        - lib/wikined/kb/entry_names.py
        - lib/wikined/kb/graph.py
        - lib/wikined/kb/known_entities.py
        - lib/wikined/kb/stored.py
        - lib/wikined/kb/tallies.py
        - lib/wikined/kb/usage.py
        - lib/wikined/kb/vocabulary.py
        - lib/wikined/learning/stored_documents.py
        - lib/wikined/linking
        - lib/wikined/store/arrays.py
        - lib/wikined/store/batches.py
        - lib/wikined/store/lines.py
        - lib/wikined/store/lists.py
        - lib/wikined/store/records
        - lib/wikined/store/tables.py
        - lib/wikined/store/textfile.py
        - lib/wikined/text/characters.py
        - lib/wikined/text/comparing.py
        - lib/wikined/text/hashing.py
        - lib/wikined/text/matching.py
        - lib/wikined/text/nouns.py
        - lib/wikined/text/scripts.py
        - lib/wikined/text/stems.py
        - lib/wikined/text/surfaces.py
        - lib/wikined/text/titles.py
        - lib/wikined/text/tokens.py
        - lib/wikined/text/typography.py
        - lib/wikined/wiki/site.py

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
        - lib/wikined/datasets/word_pairs.py
        - lib/wikined/embedding/packed.py
        - lib/wikined/embedding/vectors.py
        - lib/wikined/evaluation/measures.py
        - lib/wikined/evaluation/word_similarity.py
        - lib/wikined/kb/stored.py
        - lib/wikined/kb/vocabulary.py
        - lib/wikined/store/arrays.py
        - lib/wikined/store/lines.py
        - lib/wikined/text/characters.py
        - lib/wikined/text/hashing.py
        - lib/wikined/text/scripts.py
        - lib/wikined/text/surfaces.py
        - lib/wikined/text/tokens.py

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
        - lib/wikined/datasets/related_entities.py
        - lib/wikined/embedding/packed.py
        - lib/wikined/embedding/vectors.py
        - lib/wikined/evaluation/measures.py
        - lib/wikined/evaluation/relatedness.py
        - lib/wikined/kb/entities.py
        - lib/wikined/kb/graph.py
        - lib/wikined/kb/stored.py
        - lib/wikined/store/arrays.py
        - lib/wikined/store/lines.py
        - lib/wikined/text/characters.py
        - lib/wikined/text/scripts.py
        - lib/wikined/text/surfaces.py
        - lib/wikined/wiki/site.py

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
        - model/types
        - model/finder
        - model/rankers/${key}
        - stages/rank_study.py
        - lib/wikined/embedding/dots.py
        - lib/wikined/embedding/packed.py
        - lib/wikined/embedding/precision.py
        - lib/wikined/embedding/products.py
        - lib/wikined/embedding/simd.py
        - lib/wikined/embedding/surroundings.py
        - lib/wikined/embedding/vectors.py
        - lib/wikined/embedding/word_sums.py
        - lib/wikined/kb/dictionary.py
        - lib/wikined/kb/entities.py
        - lib/wikined/kb/entity_types.py
        - lib/wikined/kb/entries.py
        - lib/wikined/kb/entry_names.py
        - lib/wikined/kb/graph.py
        - lib/wikined/kb/stored.py
        - lib/wikined/kb/tallies.py
        - lib/wikined/kb/usage.py
        - lib/wikined/kb/vocabulary.py
        - lib/wikined/learning/annotated.py
        - lib/wikined/learning/boosting.py
        - lib/wikined/learning/completion.py
        - lib/wikined/learning/examples.py
        - lib/wikined/learning/feature_table.py
        - lib/wikined/learning/labelled_names.py
        - lib/wikined/learning/name_habits.py
        - lib/wikined/learning/rank_params.py
        - lib/wikined/learning/slips.py
        - lib/wikined/learning/stored_documents.py
        - lib/wikined/learning/study.py
        - lib/wikined/learning/thinning.py
        - lib/wikined/learning/training.py
        - lib/wikined/learning/variations.py
        - lib/wikined/linking/candidates.py
        - lib/wikined/linking/catalogue/catalogue.py
        - lib/wikined/linking/catalogue/context.py
        - lib/wikined/linking/catalogue/matches.py
        - lib/wikined/linking/catalogue/passage.py
        - lib/wikined/linking/documents.py
        - lib/wikined/linking/evidence.py
        - lib/wikined/linking/features
        - lib/wikined/linking/groups.py
        - lib/wikined/linking/knowledge.py
        - lib/wikined/linking/labelled_names.py
        - lib/wikined/linking/mentions/cleaning.py
        - lib/wikined/linking/mentions/finder.py
        - lib/wikined/linking/mentions/listed.py
        - lib/wikined/linking/mentions/people.py
        - lib/wikined/linking/mentions/proposals.py
        - lib/wikined/linking/mentions/short_forms.py
        - lib/wikined/linking/mentions/span_features.py
        - lib/wikined/linking/mentions/unlinked_words.py
        - lib/wikined/linking/mentions/whole_text.py
        - lib/wikined/linking/mentions/words.py
        - lib/wikined/linking/passage.py
        - lib/wikined/linking/passage_reader.py
        - lib/wikined/linking/ranking/forest.py
        - lib/wikined/linking/ranking/forest_kernel.py
        - lib/wikined/linking/ranking/ranker.py
        - lib/wikined/linking/ranking/scorer.py
        - lib/wikined/linking/readings.py
        - lib/wikined/linking/recipe.py
        - lib/wikined/linking/remembered.py
        - lib/wikined/linking/sections.py
        - lib/wikined/store/arrays.py
        - lib/wikined/store/batches.py
        - lib/wikined/store/lines.py
        - lib/wikined/store/lists.py
        - lib/wikined/store/tables.py
        - lib/wikined/store/textfile.py
        - lib/wikined/text/characters.py
        - lib/wikined/text/comparing.py
        - lib/wikined/text/hashing.py
        - lib/wikined/text/matching.py
        - lib/wikined/text/nouns.py
        - lib/wikined/text/scripts.py
        - lib/wikined/text/stems.py
        - lib/wikined/text/surfaces.py
        - lib/wikined/text/titles.py
        - lib/wikined/text/tokens.py
        - lib/wikined/text/typography.py
        - lib/wikined/wiki/site.py

  report:
    desc: Every result in one page
    cmd: ${python} stages/report.py
    params:
      - params.yaml:
    outs:
      - report.html
      - plots/importance.csv
    deps:
      - artifacts/predictions
      - artifacts/unresolved
      - metrics
      - model
      - plots/loss.csv
      - stages/report.py
      - lib/wikined/embedding/dots.py
      - lib/wikined/embedding/packed.py
      - lib/wikined/embedding/precision.py
      - lib/wikined/embedding/products.py
      - lib/wikined/embedding/simd.py
      - lib/wikined/embedding/surroundings.py
      - lib/wikined/embedding/vectors.py
      - lib/wikined/embedding/word_sums.py
      - lib/wikined/evaluation/error_kinds.py
      - lib/wikined/evaluation/measures.py
      - lib/wikined/evaluation/outcomes.py
      - lib/wikined/evaluation/plots.py
      - lib/wikined/evaluation/report
      - lib/wikined/evaluation/scores.py
      - lib/wikined/kb/dictionary.py
      - lib/wikined/kb/entities.py
      - lib/wikined/kb/entity_types.py
      - lib/wikined/kb/entries.py
      - lib/wikined/kb/entry_names.py
      - lib/wikined/kb/graph.py
      - lib/wikined/kb/stored.py
      - lib/wikined/kb/tallies.py
      - lib/wikined/kb/usage.py
      - lib/wikined/kb/vocabulary.py
      - lib/wikined/linking/candidates.py
      - lib/wikined/linking/catalogue/catalogue.py
      - lib/wikined/linking/catalogue/context.py
      - lib/wikined/linking/catalogue/matches.py
      - lib/wikined/linking/catalogue/passage.py
      - lib/wikined/linking/documents.py
      - lib/wikined/linking/evidence.py
      - lib/wikined/linking/features
      - lib/wikined/linking/groups.py
      - lib/wikined/linking/knowledge.py
      - lib/wikined/linking/mentions/people.py
      - lib/wikined/linking/mentions/short_forms.py
      - lib/wikined/linking/passage.py
      - lib/wikined/linking/passage_reader.py
      - lib/wikined/linking/ranking
      - lib/wikined/linking/readings.py
      - lib/wikined/linking/recipe.py
      - lib/wikined/linking/remembered.py
      - lib/wikined/linking/results.py
      - lib/wikined/linking/sections.py
      - lib/wikined/store/arrays.py
      - lib/wikined/store/batches.py
      - lib/wikined/store/lines.py
      - lib/wikined/store/lists.py
      - lib/wikined/store/tables.py
      - lib/wikined/store/textfile.py
      - lib/wikined/text/characters.py
      - lib/wikined/text/comparing.py
      - lib/wikined/text/hashing.py
      - lib/wikined/text/matching.py
      - lib/wikined/text/nouns.py
      - lib/wikined/text/scripts.py
      - lib/wikined/text/stems.py
      - lib/wikined/text/surfaces.py
      - lib/wikined/text/titles.py
      - lib/wikined/text/tokens.py
      - lib/wikined/text/typography.py
      - lib/wikined/wiki/site.py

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
