"""Batches of a wiki's candidates, for tests of what lies below the public linker."""

from dataclasses import replace

from wikined.linking.batch import look_up
from wikined.linking.loader import wiki_backend
from wikined.linking.recipe import current_recipe
from wikined.linking.text import Text


def backend_of(model, feature_set="extended", **rules):
    return wiki_backend(model, replace(current_recipe(feature_set, 50), **rules))


def batch_of(backend, *documents):
    text = Text([document.text for document in documents], backend.vocabulary)
    return next(look_up(backend, text, documents))
