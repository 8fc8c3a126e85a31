"""Running the checks of the code that will build: the installed one, or a project's own.

Only a version's own ``checks.py`` knows which parameters and formats its stages take. So this file
is run as a script with that version on its path, and may call only what every release has there.
"""

import os
import pickle
import subprocess
import sys
from pathlib import Path
from typing import Any

from wikined.store.errors import InputError


def run_checks(
    library: Path | None, project: Path, params: dict[str, Any], dumps: list[Path] | None
) -> None:
    """Refuse bad parameters and inputs, by the code in `library` or else the installed code.

    `dumps` are the files to check. None stands for the one that the parameters name.
    """
    result = subprocess.run(
        [sys.executable, "-P", __file__],
        input=pickle.dumps((project, params, dumps)),
        stdout=subprocess.PIPE,
        env=os.environ | ({"PYTHONPATH": str(library)} if library else {}),
    )
    if result.returncode:
        raise InputError(os.fsdecode(result.stdout) or "the checks of the inputs crashed")


def _refusal(project: Path, params: dict[str, Any], dumps: list[Path] | None) -> str | None:
    try:
        from wikined.app.project import checks

        checks.check_params(params, project)
        checks.check_inputs(params, project)
        if dumps is None and not checks.is_made_by_a_stage(params["dump"]):
            dumps = [project / params["dump"]]
        if base := params.get("base", {}).get("model"):  # `check_dumps` is not told the project
            params["base"]["model"] = str(project / base)
        checks.check_dumps(dumps or [], params)
    except (InputError, OSError) as error:
        return str(error)
    except (ImportError, SyntaxError) as error:
        return f"the code that builds {project} cannot be loaded: {error}"
    except KeyboardInterrupt:
        return "interrupted"
    return None


if __name__ == "__main__":
    if refusal := _refusal(*pickle.load(sys.stdin.buffer)):
        sys.stdout.buffer.write(os.fsencode(refusal))
        sys.exit(1)
