"""The text that vectors are trained on."""

from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Self

import numpy as np

from wikined.store.arrays import Array, open_array


@dataclass(frozen=True)
class _Arrays:
    """Each field is a file in the corpus's folder."""

    @classmethod
    def files(cls, folder: Path) -> dict[str, tuple[Path, type]]:
        """The file and the dtype of each array."""
        dtypes = {array.name: array.metadata["dtype"] for array in fields(cls)}
        return {name: (folder / f"{name}.npy", dtype) for name, dtype in dtypes.items()}

    @classmethod
    def open(cls, folder: Path) -> Self:
        """Map the arrays."""
        return cls(**{name: open_array(path) for name, (path, _) in cls.files(folder).items()})

    def arrays(self) -> list[Array]:
        """All arrays, in the order of the fields."""
        return [getattr(self, array.name) for array in fields(self)]


@dataclass(frozen=True)
class Corpus(_Arrays):
    """The word ids of all `kb` pages end to end, without the words that the vocabulary lacks.

    Anchors are sorted spans of `tokens`. One whose words were all too rare is empty, and starts
    inside its page like any other.
    """

    tokens: Array = field(metadata={"dtype": np.int32})
    page_offsets: Array = field(metadata={"dtype": np.int64})
    anchor_starts: Array = field(metadata={"dtype": np.int64})
    anchor_ends: Array = field(metadata={"dtype": np.int64})
    anchor_entities: Array = field(metadata={"dtype": np.int32})


@dataclass(frozen=True)
class EntityText(_Arrays):
    """The word ids of all titles end to end, and the number of each entity's page in the corpus.

    The number is -1 for an entity whose page is held out, and for one without a page.
    """

    title_words: Array = field(metadata={"dtype": np.int32})
    title_offsets: Array = field(metadata={"dtype": np.int64})
    pages: Array = field(metadata={"dtype": np.int32})
