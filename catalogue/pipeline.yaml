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
      - lib/wikined/learning/base.py
      - lib/wikined/linking/candidates.py
      - lib/wikined/linking/catalogue
      - lib/wikined/linking/documents.py
      - lib/wikined/linking/evidence.py
      - lib/wikined/linking/features
      - lib/wikined/linking/groups.py
      - lib/wikined/linking/knowledge.py
      - lib/wikined/linking/mentions/cleaning.py
      - lib/wikined/linking/mentions/people.py
      - lib/wikined/linking/mentions/short_forms.py
      - lib/wikined/linking/mentions/whole_text.py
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
      - lib/wikined/embedding/dots.py
      - lib/wikined/embedding/packed.py
      - lib/wikined/embedding/precision.py
      - lib/wikined/embedding/products.py
      - lib/wikined/embedding/simd.py
      - lib/wikined/embedding/surroundings.py
      - lib/wikined/embedding/vectors.py
      - lib/wikined/embedding/word_sums.py
      - lib/wikined/kb/build_entries.py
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
      - lib/wikined/learning/base.py
      - lib/wikined/learning/catalogue/params.py
      - lib/wikined/linking/candidates.py
      - lib/wikined/linking/catalogue
      - lib/wikined/linking/documents.py
      - lib/wikined/linking/evidence.py
      - lib/wikined/linking/features
      - lib/wikined/linking/groups.py
      - lib/wikined/linking/knowledge.py
      - lib/wikined/linking/mentions/cleaning.py
      - lib/wikined/linking/mentions/people.py
      - lib/wikined/linking/mentions/short_forms.py
      - lib/wikined/linking/mentions/whole_text.py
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
      - lib/wikined/store/records
      - lib/wikined/store/tables.py
      - lib/wikined/store/textfile.py
      - lib/wikined/text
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
      desc: A labelled set, with its ids and titles resolved
      cmd: ${python} stages/documents.py ${key}
      params:
        - datasets.${key}
      outs:
        - artifacts/documents/${key}.parquet
        - artifacts/unresolved/${key}.json
        - artifacts/skipped_mentions/${key}.json
      deps:
        - ${item}
        - artifacts/documents/base
        - model/entries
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
      - lib/wikined/embedding/dots.py
      - lib/wikined/embedding/packed.py
      - lib/wikined/embedding/precision.py
      - lib/wikined/embedding/products.py
      - lib/wikined/embedding/simd.py
      - lib/wikined/embedding/surroundings.py
      - lib/wikined/embedding/vectors.py
      - lib/wikined/embedding/word_sums.py
      - lib/wikined/kb/build_entry_names.py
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
      - lib/wikined/learning/catalogue
      - lib/wikined/learning/completion.py
      - lib/wikined/learning/examples.py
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
      - lib/wikined/linking/catalogue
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
      - lib/wikined/text/columns.py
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
        - lib/wikined/learning/labelled_names.py
        - lib/wikined/learning/name_habits.py
        - lib/wikined/learning/rank_params.py
        - lib/wikined/learning/slips.py
        - lib/wikined/learning/stored_documents.py
        - lib/wikined/learning/thinning.py
        - lib/wikined/learning/training.py
        - lib/wikined/learning/tuning.py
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
        - artifacts/documents/base
        - model/entries
        - model/names
        - model/tallies
        - model/catalogue_finder
        - model/catalogue_ranker
        - model/tuned_finders/${key}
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
