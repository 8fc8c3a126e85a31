"""Saving a run's state, and taking it up again only for the same inputs, parameters and code."""

import hashlib
from functools import cached_property
from pathlib import Path

import numpy as np

from wikined.embedding.training.jobs import TrainingData
from wikined.embedding.training.params import EmbedParams
from wikined.store.arrays import Array
from wikined.store.atomic import atomic_file, remove

_CODE = (
    "precision",
    "products",
    "simd",
    "training/jobs",
    "training/kernel",
    "training/matrix",
    "training/sampling",
    "training/tiling",
    "training/trainer",
)


class Checkpoint:
    """One file in a folder of its own, named by the run's fingerprint, rate and bits.

    It holds the number of finished jobs, the losses and the matrix, as raw bytes. The rate and the
    bits stand apart because a run may choose them by itself.
    """

    def __init__(self, folder: Path, data: TrainingData, params: EmbedParams) -> None:
        self.folder, self._data, self._params = folder, data, params

    def bits(self, rate: float) -> int | None:
        """The bits of each number, if this run was saved while it trained at this rate."""
        paths = self.folder.glob("*")
        return next((n for path in paths for n in (16, 32) if path == self._path(rate, n)), None)

    def save(self, rate: float, finished: int, losses: Array, matrix: Array) -> None:
        """Replace the checkpoint. No thread may be training."""
        path = self._path(rate, 8 * matrix.itemsize)
        with atomic_file(path) as partial, partial.open("wb") as file:
            for array in (np.array([finished], np.int64), losses, matrix):
                file.write(array.data)

    def restore(self, rate: float, losses: Array, matrix: Array) -> int:
        """Fill both arrays and return the number of finished jobs: 0 if there is no checkpoint.

        Whatever else is in the folder, half-written or from another run or rate, is deleted.
        """
        finished = np.zeros(1, np.int64)
        arrays = (finished, losses, matrix)
        size = sum(array.nbytes for array in arrays)
        for path in self.folder.glob("*"):
            if path != self._path(rate, 8 * matrix.itemsize) or path.stat().st_size != size:
                remove(path)
                continue
            with path.open("rb") as file:
                for array in arrays:
                    file.readinto(array.data)
        return int(finished[0])

    def _path(self, rate: float, bits: int) -> Path:
        return self.folder / f"{self._fingerprint}-{rate}-{bits}.checkpoint"

    @cached_property
    def _fingerprint(self) -> str:
        # It reads the whole corpus, so it waits until there is a file to name.
        digest = hashlib.sha1(self._params.model_dump_json().encode(), usedforsecurity=False)
        for module in _CODE:
            digest.update((Path(__file__).parents[1] / f"{module}.py").read_bytes())
        for array in self._data.arrays():
            digest.update(f"{array.dtype}{array.shape}".encode())
            digest.update(array.data)
        return digest.hexdigest()
