"""What one request may ask for. Within these limits, its work is linear in its size."""

from collections.abc import Iterable, Sequence

from wikined.store.errors import InputError

MAX_BODY_BYTES = 5_000_000
MAX_DOCUMENTS = 10_000
MAX_SPANS = 200_000
MAX_SPAN_CHARACTERS = 5_000_000  # spans may overlap, and each is read and returned whole
MAX_CANDIDATES = 2_000_000
MAX_NAME_CHARACTERS = 1_000
MAX_RESULTS = 100  # of one query to /reconcile

TOO_LARGE = f"the body is over the limit of {MAX_BODY_BYTES:,} bytes; split the text"


def check_documents(count: int) -> None:
    """Refuse a request with too many texts."""
    if count > MAX_DOCUMENTS:
        raise InputError(f"{count:,} documents are over the limit of {MAX_DOCUMENTS:,}; send fewer")


def check_spans(spans: Iterable[Sequence[int]], longest_text: int) -> None:
    """Refuse a request whose spans, those of all its texts, are too many or too long together."""
    # One that is outside its text is left to the linker, which names it.
    lengths = [end - start if 0 <= start < end <= longest_text else 0 for start, end in spans]
    if len(lengths) > MAX_SPANS:
        raise InputError(f"{len(lengths):,} spans are over the limit of {MAX_SPANS:,}; send fewer")
    if sum(lengths) > MAX_SPAN_CHARACTERS:
        raise InputError(
            f"the spans hold {sum(lengths):,} characters together, over the limit of "
            f"{MAX_SPAN_CHARACTERS:,}; a span should mark a name"
        )


def check_candidates(count: int) -> None:
    """Refuse an answer of many hundred megabytes, before it is written."""
    if count > MAX_CANDIDATES:
        raise InputError(
            f"the answer would list {count:,} candidates, over the limit of {MAX_CANDIDATES:,}; "
            "set max_candidates"
        )
