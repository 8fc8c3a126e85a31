# Change a value here, or with `-S section.name=value` on `wikined build` or `dvc exp run`.
# docs/experiments.md has the paper's exact settings. WIKINED_THREADS sets the threads.

# A MediaWiki XML dump or pages of your own: one file, or a folder of them. The default is an
# excerpt of 106 English articles, only big enough to show the pipeline.
dump: artifacts/sample/enwiki.xml.bz2

# The wiki's page_props.sql.gz, for Wikidata ids. --wiki sets it; or -S ++page_props.wikidata=PATH
page_props: {}

# Evaluation sets, one file or folder each (docs/datasets.md): -S ++datasets.NAME=PATH
datasets:
  wikipedia: artifacts/articles  # the held-out pages; they also train the default ranker
wordsim:
  wordsim353: artifacts/sample/wordsim353.tsv
relatedness: {}

extract:
  language: null        # a code such as de; null takes the dump's own (en for pages of your own)
  allow_cut_off: false  # true uses the whole pages of a dump that ends early

entities:
  min_links: auto  # links that make an entity of a target without a page; auto: 1 for a partial dump, else 5

split:  # articles held out for the ranker: 5/8 to train it, the rest dev and test
  fraction: 0.057
  min_pages: 80  # but this never takes more than a quarter of the articles
  max_pages: 6000
  max_tokens: 3100000  # where this or max_pages leaves pages out, stubs tend to go first
  seed: 1

vocab:
  min_count: 5  # rarer words get no vector

dictionary:
  smoothing: 2.0  # weight, in pages, of the prior of a name's link probability

embed:
  dim: 300              # numbers in a vector
  window: 10            # context words on each side
  negatives: 15         # negative samples for each pair
  epochs: 5             # passes over the pages
  learning_rate: auto   # at the start; it falls to zero. auto is 0.04, halved if that diverges
  subsample: 5.0e-5     # words more frequent than this are often skipped; 0 is off
  shrink_window: true   # draw each window's size from 1 to `window`, so near words count more
  bits: auto            # of each number during training: 32, or 16 for half the memory; auto is 32 if it fits
  seed: 1
  words: true           # the skip-gram objective (Eq. 1)
  graph: true           # the KB graph objective (Eq. 4)
  anchors: true         # the anchor context objective (Eq. 6)
  # The rest follows training, and is not in the paper (docs/internals/training.md).
  add_outputs: true     # add half of each word's output vector to it
  center: true          # remove the direction that all vectors share
  whiten: true          # shrink the directions along which the words vary most
  titles: true          # add the words of its title to each entity
  own_pages: true       # add the words of its own page, above all the lead
  co_links: true        # add, to an entity with few anchors, those linked from the same pages

context:  # the model of the words around a name
  epochs: 2              # passes over the anchors
  max_anchors: 20000000  # a larger wiki gives a random sample of its pages; each anchor takes 250 bytes
  seed: 1

features:
  set: extended       # or paper: exactly the paper's 13 features
  max_candidates: 50  # for each mention
  vectors: true       # false leaves out every feature that reads a vector

rank:  # the boosted trees of each of the two steps
  trees: 300
  learning_rate: 0.08
  depth: 6
  seed: 0
  study: true  # fit the ranker again for each group of features, for the report
