"""Teaching a base's finder and ranker with labels, when there is nothing but its model."""

from pathlib import Path
from tempfile import TemporaryDirectory

from wikined.kb.entities import EntityTable
from wikined.learning.examples import make_examples
from wikined.learning.feature_table import read_features, write_features
from wikined.learning.finder_training import tune_finder
from wikined.learning.rank_params import RankParams
from wikined.learning.thinning import wiki_reader
from wikined.learning.training import train_ranker, write_borrowed_ranker
from wikined.linking.documents import Document
from wikined.linking.loader import recipe_of
from wikined.linking.ranking.ranker import DEFAULT_RANKER, Ranker, ranker_part
from wikined.store.parts import has_part


def tune_base(name: str, model: Path, documents: list[Document], params: RankParams) -> None:
    """Write the parts `tuned_finders/NAME` and `rankers/NAME`.

    The new trees are added to the base's, so that a few labels do no harm. Labels that name none
    of the wiki's entities add nothing here.
    """
    train = [document for document in documents if document.split == "train"]
    titles = {title for document in train for title in document.entities or () if title}
    entities = EntityTable(model) if has_part(model, "entities") else None
    teaches = entities is not None and any(entities.find(title) >= 0 for title in titles)
    tune_finder(name, model, train if teaches else [])
    if not teaches:
        write_borrowed_ranker(model, name)
        return
    part = ranker_part(model, DEFAULT_RANKER)
    reader = wiki_reader(model, recipe_of(part))
    start = Ranker(part, reader.backend)
    examples = make_examples(documents, reader)
    with TemporaryDirectory(dir=model.parent, prefix=".") as scratch:
        write_features(Path(scratch) / "features.parquet", reader, examples, start.columns)
        table = read_features(Path(scratch) / "features.parquet")
    train_ranker(name, reader, examples, table, params, start)
