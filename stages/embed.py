"""From the corpus and the link graph to word and entity vectors in one space."""

from pathlib import Path

from wikined.embedding.training.finishing import add_co_links, add_own_words
from wikined.embedding.training.jobs import TrainingData
from wikined.embedding.training.params import EmbedParams
from wikined.embedding.training.trainer import train
from wikined.embedding.training.write_vectors import write_vectors
from wikined.kb.corpus import Corpus, EntityText
from wikined.store.arrays import open_array
from wikined.store.atomic import remove
from wikined.store.errors import short_errors
from wikined.store.parts import open_part


def main() -> None:
    params = EmbedParams.load()
    model, corpus, work = Path("model"), Path("artifacts/corpus"), Path(".work/embed")
    # Single arrays, not the classes that read whole parts: a change to those must not train again.
    words, graph = open_part(model, "words").folder, open_part(model, "graph").folder
    data = TrainingData(
        corpus=Corpus.open(corpus),
        word_counts=open_array(words / "counts.npy"),
        link_offsets=open_array(graph / "out_offsets.npy"),
        links=open_array(graph / "out_links.npy"),
    )
    trained = train(data, params, work)
    add_own_words(trained.vectors, data.word_counts, data.corpus, EntityText.open(corpus), params)
    if params.co_links:
        add_co_links(trained.vectors, data)
    write_vectors(model, trained.vectors, len(data.word_counts))
    trained.write_losses(Path("plots/loss.csv"))
    remove(work)


if __name__ == "__main__":
    with short_errors():
        main()
