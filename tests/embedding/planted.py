"""Generated training data in which every word, entity and page belongs to one topic."""

import numpy as np

from wikined.embedding.training.jobs import TrainingData
from wikined.embedding.training.params import EmbedParams
from wikined.kb.corpus import Corpus

TOPICS, WORDS, ENTITIES = 4, 200, 120  # an id's topic is the id modulo TOPICS
PAGES, PAGE_LENGTH, ANCHOR_EVERY, LINKS = 100, 200, 20, 10


def settings(**changes):
    values = {"dim": 24, "window": 4, "negatives": 5, "epochs": 10, "learning_rate": 0.04}
    values |= {"subsample": 0.0, "shrink_window": True, "bits": 32, "center": False, "seed": 1}
    later_steps = ["add_outputs", "whiten", "titles", "own_pages", "co_links"]
    values |= dict.fromkeys(later_steps, False)
    return EmbedParams(**values | {"words": True, "graph": True, "anchors": True} | changes)


def planted_data(seed=0):
    """The last word and the last entity occur nowhere."""
    random = np.random.default_rng(seed)

    def of_topic(topics, count):
        return (random.integers(count // TOPICS, size=len(topics)) * TOPICS + topics).astype("i4")

    topics = np.repeat(np.arange(PAGES) % TOPICS, PAGE_LENGTH)
    tokens = of_topic(topics, WORDS)
    starts = np.arange(5, len(tokens), ANCHOR_EVERY)
    corpus = Corpus(
        tokens=tokens,
        page_offsets=np.arange(PAGES + 1) * PAGE_LENGTH,
        anchor_starts=starts,
        anchor_ends=starts + 2,
        anchor_entities=of_topic(topics[starts], ENTITIES),
    )
    return TrainingData(
        corpus=corpus,
        word_counts=np.bincount(tokens, minlength=WORDS + 1),
        link_offsets=np.minimum(np.arange(ENTITIES + 2), ENTITIES) * LINKS,
        links=of_topic(np.repeat(np.arange(ENTITIES) % TOPICS, LINKS), ENTITIES),
    )
