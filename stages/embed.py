"""From the corpus and the link graph to word and entity vectors in one space."""

from pathlib import Path

from wikined.embedding.jobs import TrainingData
from wikined.embedding.params import EmbedParams
from wikined.embedding.trainer import train
from wikined.embedding.vectors import write_vectors
from wikined.kb.corpus import Corpus
from wikined.kb.graph import LinkGraph
from wikined.kb.vocabulary import Vocabulary
from wikined.store.atomic import remove
from wikined.store.errors import short_errors


def main() -> None:
    params = EmbedParams.load()
    model, work = Path("model"), Path(".work/embed")
    corpus, graph = Corpus.open(Path("artifacts/corpus")), LinkGraph(model)
    data = TrainingData(
        corpus=corpus,
        word_counts=Vocabulary(model).counts,
        link_offsets=graph.out_offsets,
        links=graph.out_links,
    )
    trained = train(data, params, work)
    write_vectors(model, trained.vectors, words=len(data.word_counts))
    trained.write_losses(Path("plots/loss.csv"))
    remove(work)


if __name__ == "__main__":
    with short_errors():
        main()
