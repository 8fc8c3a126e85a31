"""Mending published offsets, a few of which miss the mention that they come with."""

import re
import unicodedata

from wikined.linking.documents import Document, Span


def nearest_occurrence(text: str, mention: str, start: int) -> Span | None:
    """Where `mention` stands nearest to `start`, whatever its case, spacing and accents' form."""
    if text.startswith(mention, start):
        return start, start + len(mention)
    forms = {mention, *(unicodedata.normalize(form, mention) for form in ("NFC", "NFD"))}
    pattern = "|".join(
        r"\s+".join(map(re.escape, form.split())) for form in sorted(forms, reverse=True, key=len)
    )
    found = (match.span() for match in re.finditer(pattern, text, re.IGNORECASE))
    return min(found, key=lambda span: abs(span[0] - start), default=None)


def sign_of_shift(document: Document) -> str | None:
    """A warning, if a span has white space at an end, as when its offsets count bytes."""
    for start, end in document.spans or []:
        if document.text[start].isspace() or document.text[end - 1].isspace():
            return (
                f"warning: document {document.id}: the span {document.text[start:end]!r:.60} "
                "starts or ends with white space; offsets must count the text's code points"
            )
    return None
