"""Entity relatedness (the paper's section 4.3 and Table 2), by cosine and by WLM."""

from collections.abc import Callable
from functools import partial
from math import log

import numpy as np

from wikined.datasets.related_entities import Ranking
from wikined.embedding.vectors import Vectors
from wikined.evaluation import measures
from wikined.kb.entities import EntityTable
from wikined.kb.graph import LinkGraph
from wikined.store.arrays import Array

Measure = Callable[[Array, Array], float]


def wlm(first_in_links: Array, second_in_links: Array, entity_count: int) -> float:
    """Eq. 3, from distinct in-links. It is 0 where it would be negative, or no link is shared."""
    shared = len(np.intersect1d(first_in_links, second_in_links, assume_unique=True))
    if shared == 0:
        return 0.0
    fewer, more = sorted((len(first_in_links), len(second_in_links)))
    return max(0.0, 1 - (log(more) - log(shared)) / (log(entity_count) - log(fewer)))


def score_rankings(
    rankings: list[Ranking], entities: EntityTable, graph: LinkGraph, vectors: Vectors
) -> dict[str, float | None]:
    """Each measure's mean over the seeds. Both methods rank the same pairs: those with vectors."""
    by_seed, covered = scores_by_seed(rankings, entities, graph, vectors)
    scored = ~np.isnan(next(iter(by_seed.values())))
    pairs = sum(len(ranking.others) for ranking in rankings)
    means = {name: measures.mean(values[scored]) for name, values in by_seed.items()}
    return means | {"coverage": covered / pairs, "pairs": pairs, "seeds_scored": int(scored.sum())}


def scores_by_seed(
    rankings: list[Ranking], entities: EntityTable, graph: LinkGraph, vectors: Vectors
) -> tuple[dict[str, Array], int]:
    """Each measure for each seed, NaN where it has none; and how many pairs have vectors."""
    ids = {name: e for name, e in _find(rankings, entities).items() if vectors.entity_norms[e] > 0}
    chosen = _measures_for(rankings)
    by_seed = {
        prefix + name: np.full(len(rankings), np.nan) for prefix in ("", "wlm_") for name in chosen
    }
    covered = 0
    for place, ranking in enumerate(rankings):
        if ranking.seed not in ids:
            continue
        seed = ids[ranking.seed]
        others = [ids[name] for name in ranking.others if name in ids]
        relevance = np.array(ranking.relevance)[[name in ids for name in ranking.others]]
        covered += len(others)
        if len(np.unique(relevance)) < 2:
            continue  # every order would be right
        products = vectors.entities[others] @ vectors.entities[seed]
        cosines = products / (vectors.entity_norms[others] * vectors.entity_norms[seed])
        seed_links = _in_links(graph, seed)
        wlms = np.array([wlm(seed_links, _in_links(graph, e), len(entities)) for e in others])
        for name, measure in chosen.items():
            by_seed[name][place] = measure(relevance, cosines)
            by_seed[f"wlm_{name}"][place] = measure(relevance, wlms)
    return by_seed, covered


def _measures_for(rankings: list[Ranking]) -> dict[str, Measure]:
    if any(0 in ranking.relevance for ranking in rankings):  # related or not, as against grades
        at_k: dict[str, Measure] = {f"ndcg_{k}": partial(measures.ndcg, k=k) for k in (1, 5, 10)}
        return at_k | {"map": measures.average_precision}
    # A method that scores all of a seed's entities alike has found no order.
    return {"spearman": lambda relevance, scores: measures.spearman(relevance, scores) or 0.0}


def _find(rankings: list[Ranking], entities: EntityTable) -> dict[str | int, int]:
    """The entity of each title or page id that has one."""
    names = {name for ranking in rankings for name in (ranking.seed, *ranking.others)}
    found: dict[str | int, int] = {n: entities.find(n) for n in names if isinstance(n, str)}
    by_page = np.flatnonzero(np.isin(entities.page_ids, [n for n in names if isinstance(n, int)]))
    found.update(zip(entities.page_ids[by_page].tolist(), by_page.tolist(), strict=True))
    return {name: entity for name, entity in found.items() if entity >= 0}


def _in_links(graph: LinkGraph, entity: int) -> Array:
    return graph.in_links[graph.in_offsets[entity] : graph.in_offsets[entity + 1]]
