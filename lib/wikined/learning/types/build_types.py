"""Learning types from the seeds, and giving one to each entity with enough evidence."""

from pathlib import Path

import numpy as np
from scipy.special import softmax

from wikined.context.name_types import FOLDER as NAMES_FOLDER
from wikined.kb.building.pages import KbShard
from wikined.kb.corpus import Corpus
from wikined.kb.entity_types import TYPES, UNKNOWN
from wikined.learning.types.classifier import fit_classifier
from wikined.learning.types.evidence import ALLOWED, TypeVotes, collect_evidence
from wikined.learning.types.features import FeatureReader
from wikined.learning.types.names import write_name_types
from wikined.learning.types.seeds import Seeds, choose_seeds, clear_labels
from wikined.learning.types.trust import needed_confidence
from wikined.store.arrays import Array
from wikined.store.parts import write_part
from wikined.store.progress import progress_bar

_ENTITIES_AT_ONCE = 100_000


def build_types(shards: list[KbShard], corpus: Corpus, model: Path) -> dict[str, int]:
    """Write the part `types`, and return how many entities each type has: none without seeds."""
    evidence = collect_evidence(shards, model)
    codes = np.full(len(evidence.votes), UNKNOWN, np.int8)
    if seeds := choose_seeds(evidence):
        codes = classify(FeatureReader(model, corpus, evidence), evidence, seeds)
    counts = {name: int((codes == code).sum()) for code, name in enumerate(TYPES)}
    with write_part(model, "types", ["entities", "context"], {"entities": counts}) as folder:
        np.save(folder / "codes.npy", codes)
        if seeds:
            write_name_types(folder / NAMES_FOLDER, shards, model, codes, evidence.anchors)
    return counts


def classify(reader: FeatureReader, evidence: TypeVotes, seeds: Seeds) -> Array:
    """Each entity's type, where the classifier is sure enough or the entity's votes agree."""
    features = reader.read(seeds.entities)
    needed = needed_confidence(seeds, features, evidence.only_from_infoboxes[seeds.entities])
    classifier = fit_classifier(features, ALLOWED[seeds.labels], seeds.weights)
    codes = np.empty(len(evidence.votes), np.int8)
    with progress_bar("types", len(codes), "entity") as bar:
        for first in range(0, len(codes), _ENTITIES_AT_ONCE):
            block = np.arange(first, min(first + _ENTITIES_AT_ONCE, len(codes)))
            # An entity's own votes count too, but a stray one does not overrule the classifier.
            support = np.log1p(evidence.votes[block] @ ALLOWED)
            likely = softmax(classifier.logits(reader.read(block)) + support, axis=1)
            best = likely.argmax(axis=1)
            is_known = (likely.max(axis=1) >= needed) | (
                clear_labels(evidence.votes[block]) == best
            )
            codes[block] = np.where(is_known, best, UNKNOWN)
            bar.update(len(block))
    return codes
