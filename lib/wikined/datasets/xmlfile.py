"""XML data files."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lxml import etree

from wikined.store.lines import fault, open_bytes


def elements(path: Path, tag: str) -> Iterator[Any]:
    """Stream the elements of one name. Each is emptied once the next is asked for.

    An entity that the file declares is filled in. One from another file is never read.
    """
    try:
        with open_bytes(path) as file:
            for _, element in etree.iterparse(
                file, tag=tag, resolve_entities="internal", remove_comments=True
            ):
                yield element
                element.clear()
    except etree.XMLSyntaxError as error:
        raise fault(path, error.lineno or 1, f"not well-formed XML: {error.msg}") from None


def required(path: Path, element: Any, name: str) -> str:
    """The value of an attribute or a child that must be there."""
    value = (element.get(name) or element.findtext(name) or "").strip()
    if not value:
        raise fault(path, element.sourceline, f"<{element.tag}> lacks its {name}")
    return value
