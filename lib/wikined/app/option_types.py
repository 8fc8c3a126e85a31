"""What the values of options may be."""

import re
from argparse import ArgumentTypeError


def probability(text: str) -> float:
    try:
        if 0 <= float(text) <= 1:
            return float(text)
    except ValueError:
        pass
    raise ArgumentTypeError(f"{text!r} is not a number from 0 to 1")


def name_list(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def web_origin(text: str) -> str:
    if not re.fullmatch(r"https?://[^/*\s]+/?", text):
        raise ArgumentTypeError(f"{text!r} is not an address like http://localhost:3334")
    return text.removesuffix("/").lower()


def positive_count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number from 1 up")
    return int(text)


def port_number(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise ArgumentTypeError(f"{text!r} is not a port from 0 to 65535")
    return int(text)
