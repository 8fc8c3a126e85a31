"""Checking a whole model for damage, with every file read afresh."""

from pathlib import Path

from wikined.store.errors import InputError
from wikined.store.parts import Part, open_part, part_names


def verify_model(model: Path) -> dict[str, Part]:
    """Read every part in the folder. Raises InputError with a line for each one that is unsound."""
    parts, faults = {}, []
    for name in part_names(model):
        try:
            parts[name] = open_part(model, name, reread=True)
        except InputError as fault:
            faults.append(str(fault))
    if faults:
        raise InputError("\n".join(dict.fromkeys(faults)))
    return parts
