"""A copy of what a build takes from its base."""

from pathlib import Path

from wikined.learning.catalogue.base import BaseParams, copy_base
from wikined.store.errors import short_errors


def main() -> None:
    copy_base(BaseParams.load(), Path("model/base"), Path("artifacts/documents/base"))


if __name__ == "__main__":
    with short_errors():
        main()
