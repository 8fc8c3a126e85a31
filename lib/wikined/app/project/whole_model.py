"""A project's model: replaced in one step, and never by a partial one without being kept."""

from pathlib import Path
from tempfile import TemporaryDirectory

from wikined.app.project.folders import exchange, link_tree
from wikined.linking.linker import Linker
from wikined.store.atomic import remove
from wikined.store.errors import InputError
from wikined.store.parts import MANIFEST, open_part

MODEL = "model"
LAST_WHOLE = "last-whole"  # holds the last whole model while the project's is partial


def is_whole(model: Path) -> bool:
    """Whether a model can link, and all of its parts belong together."""
    try:
        Linker(model)
        for manifest in model.rglob(MANIFEST):
            name = manifest.parent.relative_to(model)
            if not name.name.startswith("."):  # a hidden one is what a killed stage left
                open_part(model, name.as_posix())
    except (InputError, OSError):
        return False
    return True


def replace_model(project: Path, new: Path) -> None:
    """Put a copy of the folder `new` in the place of the project's model."""
    model = (project / MODEL).resolve()
    if not is_whole(new) and is_whole(model):
        remove(project / LAST_WHOLE)
        (project / LAST_WHOLE).mkdir()
        (project / LAST_WHOLE / ".gitignore").write_text("*\n")
        link_tree(model, project / LAST_WHOLE / MODEL)
    # A model that is a link to another disk must be staged on that disk.
    beside = model.parent if (project / MODEL).is_symlink() else new.parent
    with TemporaryDirectory(dir=beside, prefix=".") as scratch:
        staged = Path(scratch) / MODEL
        link_tree(new, staged)
        if model.exists():
            exchange(staged, model)
        else:
            staged.rename(model)
