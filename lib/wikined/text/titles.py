"""What in a title only tells namesakes apart: "Mercury (planet)" and "Paris, Texas".

The patterns serve both `re` and Arrow, so that a build and a linker read titles alike.
"""

import re

BRACKETED = r"(.) ?[(（][^()（）]*[)）]$"  # replace it by its group, the name's last character
AFTER_COMMA = ", .*"
NO_QUALIFIER, IN_BRACKETS, BY_COMMA = 0, 1, 2

_BRACKETED, _AFTER_COMMA = re.compile(BRACKETED), re.compile(AFTER_COMMA)


def split_title(title: str) -> tuple[str, int]:
    """The name within a title, and the kind of qualifier that follows it."""
    bare = title.rstrip()
    if bare.endswith((")", "）")):
        opening = max(title.rfind("("), title.rfind("（"))
        if brackets := _BRACKETED.search(title, opening - 2):  # no match starts earlier
            bare = title[: brackets.end(1)].rstrip()
    name = _AFTER_COMMA.sub("", bare) if ", " in bare else bare
    return name, BY_COMMA if name != bare else IN_BRACKETS if bare != title else NO_QUALIFIER


def bracketed_qualifier(title: str) -> str:
    """What stands in the brackets that end a title, or "" if there are none."""
    match = _BRACKETED.search(title)
    return title[match.end(1) :].lstrip()[1:-1] if match else ""
