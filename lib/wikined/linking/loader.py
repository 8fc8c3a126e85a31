"""Opening a model: the one place that knows both back ends, and the earlier formats."""

from collections.abc import Callable
from pathlib import Path

from wikined.linking import ties
from wikined.linking.backend import Finder
from wikined.linking.catalogue.backend import RANKER_PART, RECIPE, CatalogueBackend
from wikined.linking.catalogue.catalogue import Catalogue
from wikined.linking.catalogue.entries import has_entries
from wikined.linking.catalogue.features import FEATURES as CATALOGUE_FEATURES
from wikined.linking.catalogue.finder import CatalogueFinder
from wikined.linking.combine import CatalogueOverWiki
from wikined.linking.engine import Engine
from wikined.linking.old_formats import catalogue_2, recipes
from wikined.linking.old_formats.finder_1 import LinkProbabilityFinder
from wikined.linking.overrides import labelled_names
from wikined.linking.ranking.ranker import DEFAULT_RANKER, Ranker, check_ranker_name, ranker_part
from wikined.linking.recipe import WIKI_RECIPES, Recipe
from wikined.linking.wikipedia.backend import WikiBackend
from wikined.linking.wikipedia.features import FEATURES
from wikined.linking.wikipedia.finding.finder import LearntFinder
from wikined.store.arrays import open_array
from wikined.store.parts import Part, has_part, open_part

_FEATURE_SETS = recipes.FEATURE_SETS | {
    recipe.features: FEATURES for recipe in WIKI_RECIPES.values()
}
_CATALOGUE_FEATURE_SETS = catalogue_2.FEATURE_SETS | {RECIPE.features: CATALOGUE_FEATURES}
_FINDERS: dict[str, Callable[[WikiBackend, str], Finder]] = {
    "learnt": LearntFinder,
    "link probability": LinkProbabilityFinder,
}


def open_model(
    model: Path, ranker: str
) -> Engine[WikiBackend] | Engine[CatalogueBackend] | CatalogueOverWiki:
    """What links with this model and the ranker of this data set."""
    if not has_entries(model):
        return open_wiki(model, ranker)
    if has_part(model, "entities"):
        catalogue, wiki = open_catalogue(model), open_wiki(model, ranker)
        if has_part(model, ties.PART):
            tied = open_array(open_part(model, ties.PART).folder / "pairs.npy")
        else:  # format 2
            count = len(catalogue.backend.catalogue.entries)
            tied = ties.tied_by_name(catalogue.backend, wiki.backend, range(count))
        return CatalogueOverWiki(catalogue, wiki, tied)
    if ranker != DEFAULT_RANKER:
        check_ranker_name(model, ranker)
    return open_catalogue(model)


def open_wiki(model: Path, ranker: str) -> Engine[WikiBackend]:
    """The engine of a model's wiki."""
    part = ranker_part(model, ranker)
    backend = wiki_backend(model, recipe_of(part))
    finder = backend.recipe.pick("finder", _FINDERS)(backend, ranker)
    return Engine(backend, finder, Ranker(part, backend), labelled_names(part, backend))


def wiki_backend(model: Path, recipe: Recipe) -> WikiBackend:
    """The back end for a recipe of any format."""
    return WikiBackend(model, recipe, recipe.pick("features", _FEATURE_SETS))


def recipe_of(ranker: Part) -> Recipe:
    """The recipe of a stored ranker, in today's terms."""
    return Recipe.stored(recipes.upgraded(ranker.facts))


def open_catalogue(model: Path) -> Engine[CatalogueBackend]:
    """The engine of a model's catalogue."""
    part = open_part(model, RANKER_PART)
    catalogue, recipe = Catalogue(model, catalogue_2.index_of(model)), recipe_of(part)
    features = recipe.pick("features", _CATALOGUE_FEATURE_SETS)
    backend = CatalogueBackend(catalogue, recipe, features, part.facts.get("caution", 0.0))
    return Engine(backend, CatalogueFinder(backend), Ranker(part, backend))
