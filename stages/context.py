"""The context model: what the words around a name call for."""

from pathlib import Path

from wikined.context.training.params import ContextParams
from wikined.context.training.trainer import train_context_model
from wikined.kb.building.pages import read_kb_shards
from wikined.store.errors import short_errors


def main() -> None:
    shards = read_kb_shards(Path("artifacts/articles"), Path("artifacts/pages.parquet"))
    train_context_model(shards, Path("artifacts/corpus"), Path("model"), ContextParams.load())


if __name__ == "__main__":
    with short_errors():
        main()
