# Change a value here, or with `-S section.name=value` on `wikined build` or `dvc exp run`.

# The catalogue: a table, or a folder of them (docs/catalogues.md).
dump: empty.csv

# Labelled sets, one file or folder each. Those with a train split teach: -S ++datasets.NAME=PATH
datasets: {}

base:  # a finished model to build on; `wikined build --base MODEL` sets the first two
  model: null
  digest: null
  entities: true  # false takes only what the base knows of the language

catalogue:
  columns: {}         # the table's own headers, as `wikined build --columns` sets them
  language: null      # a code such as de; null takes the base's, or else en
  kind: auto          # names, or terms, which text writes in lower case; auto goes by the titles
  max_candidates: 20  # for each mention

rank:  # the boosted trees of each of the two steps
  trees: 150
  learning_rate: 0.05
  depth: 5
  seed: 0
