"""The arithmetic of `#expr` and `#ifexpr`, with the precedence of MediaWiki's ParserFunctions."""

import math
import operator
import re
from collections.abc import Callable

_LONGEST = 300  # characters, which also bounds the recursion
_TOKEN = re.compile(r"[0-9.]++|[a-z]++|<=|>=|<>|!=|\S")


def _round(number: float, digits: float) -> float:
    """Halves go away from zero, as in PHP."""
    scale = math.pow(10, int(digits))
    return math.copysign(math.floor(abs(number) * scale + 0.5) / scale, number)


_CONSTANTS = {"e": math.e, "pi": math.pi}
_PREFIX: dict[str, tuple[int, Callable[[float], float]]] = {
    "-": (10, operator.neg),
    "+": (10, operator.pos),
    "not": (9, operator.not_),
    "abs": (9, abs),
    "ln": (9, math.log),
    **{name: (9, getattr(math, name)) for name in ("floor", "ceil", "trunc", "sqrt", "exp")},
}
_INFIX: dict[str, tuple[int, Callable[[float, float], float]]] = {
    "e": (10, lambda number, exponent: number * math.pow(10, exponent)),
    "^": (8, math.pow),
    "*": (7, operator.mul),
    "/": (7, operator.truediv),
    "div": (7, operator.truediv),
    "mod": (7, lambda left, right: math.fmod(int(left), int(right))),
    "+": (6, operator.add),
    "-": (6, operator.sub),
    "round": (5, _round),
    "=": (4, operator.eq),
    "<>": (4, operator.ne),
    "!=": (4, operator.ne),
    "<": (4, operator.lt),
    ">": (4, operator.gt),
    "<=": (4, operator.le),
    ">=": (4, operator.ge),
    "and": (3, lambda left, right: bool(left and right)),
    "or": (2, lambda left, right: bool(left or right)),
}


def calculate(expression: str) -> float | None:
    """The value of an expression, or None if it is faulty."""
    if len(expression) > _LONGEST:
        return None
    tokens = _TOKEN.findall(expression.lower().replace("−", "-"))[::-1]
    try:
        value = _binding_above(0, tokens)
    except (ArithmeticError, LookupError, ValueError):
        return None
    return None if tokens else value


def _binding_above(precedence: int, tokens: list[str]) -> float:
    """Take from the end of `tokens` an operand, and the operators that bind more tightly."""
    token = tokens.pop()
    if token == "(":
        value = _binding_above(0, tokens)
        if tokens.pop() != ")":
            raise ValueError("an open bracket")
    elif token in _PREFIX:
        own, prefix = _PREFIX[token]
        value = float(prefix(_binding_above(own, tokens)))
    else:
        value = _CONSTANTS[token] if token.isalpha() else float(token)
    while tokens and tokens[-1] in _INFIX and _INFIX[tokens[-1]][0] > precedence:
        own, infix = _INFIX[tokens.pop()]
        value = float(infix(value, _binding_above(own, tokens)))
    return value
