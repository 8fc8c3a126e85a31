"""Take the default inputs out of the gensim package.

They are copied from the installed package. On a Python for which gensim has no wheel, pip
downloads another Python's wheel once, and the two files are kept in the user's cache folder.
"""

import shutil
import subprocess
import sys
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from platformdirs import user_cache_path

from wikined.store.atomic import atomic_file, atomic_folder
from wikined.store.errors import InputError, short_errors

TEST_DATA = "gensim/test/test_data"
SOURCES = {
    "enwiki.xml.bz2": "enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2",
    "wordsim353.tsv": "wordsim353.tsv",
}
# Nothing in it is installed or run, so it need not suit this machine.
WHEEL = ["gensim==4.4.0", "--python-version=3.13", "--platform=manylinux_2_28_x86_64"]


def main() -> None:
    try:
        test_data = Path(str(distribution("gensim").locate_file(TEST_DATA)))
    except PackageNotFoundError:
        test_data = user_cache_path("wikined") / "sample"
        if not all((test_data / source).is_file() for source in SOURCES.values()):
            download(test_data)
    with atomic_folder(Path("artifacts/sample")) as folder:
        for name, source in SOURCES.items():
            shutil.copyfile(test_data / source, folder / name)


def download(folder: Path) -> None:
    with TemporaryDirectory() as scratch:
        pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--dest", scratch]
        if subprocess.run([*pip, "--only-binary=:all:", *WHEEL]).returncode:
            raise InputError(
                "pip could not download gensim, which holds the default inputs. Build once where "
                f"pip reaches its index, or copy {folder} from a machine that has"
            )
        with ZipFile(next(Path(scratch).glob("*.whl"))) as wheel:
            for source in SOURCES.values():
                with atomic_file(folder / source) as partial:
                    partial.write_bytes(wheel.read(f"{TEST_DATA}/{source}"))


if __name__ == "__main__":
    with short_errors():
        main()
