"""Joint word and entity embeddings, and entity linking, after Yamada et al. (2016).

The names in ``__all__`` are the public interface. Every submodule is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from wikined.embedding.lookup import Embeddings, Entity
    from wikined.linking.linker import Linker
    from wikined.linking.results import (
        Candidate,
        Contribution,
        Explanation,
        Match,
        Mention,
        Pull,
        Reason,
    )
    from wikined.store.errors import InputError

__version__ = "0.3.0"  # both pyproject.toml files read it

__all__ = [
    "Candidate",
    "Contribution",
    "Embeddings",
    "Entity",
    "Explanation",
    "InputError",
    "Linker",
    "Match",
    "Mention",
    "Pull",
    "Reason",
]

# Imported on first use, so that a stage depends only on the code that it runs.
_HOMES = {
    "Embeddings": "wikined.embedding.lookup",
    "Entity": "wikined.embedding.lookup",
    "InputError": "wikined.store.errors",
    "Linker": "wikined.linking.linker",
    **dict.fromkeys(
        ["Candidate", "Contribution", "Explanation", "Match", "Mention", "Pull", "Reason"],
        "wikined.linking.results",
    ),
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'wikined' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
