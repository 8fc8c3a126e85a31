"""Reading Turtle in time linear in its length, with rdflib."""

import logging
import re

from rdflib import Graph, URIRef
from rdflib.plugins.parsers.notation3 import BadSyntax, RDFSink, SinkParser

from wikined.store.errors import InputError
from wikined.store.lines import fault

LONGEST_IRI = 2_000  # each use of a prefix copies it

_INSIDE_OF = {
    **{quote: re.compile(rf"(?:[^{quote}\\\r\n]++|\\.)*+") for quote in "\"'"},
    # A long string may end with one or two quotes of its own.
    **{
        3 * quote: re.compile(rf"(?:[^{quote}\\]++|\\.|{quote}(?!{quote}{quote}(?!{quote})))*+")
        for quote in "\"'"
    },
}
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|U([0-9a-fA-F]{8})|(.))")
_ESCAPED = dict(zip("abfrtvn\\\"'", "\a\b\f\r\t\v\n\\\"'", strict=True))

# rdflib logs a traceback for a literal of the wrong type, which is reported here in a line.
logging.getLogger("rdflib.term").setLevel(logging.ERROR)


def parse_turtle(turtle: str, source: object) -> Graph:
    """Parse Turtle. `source` names it in messages."""
    graph = Graph()
    # Without a base of our own, relative names would hold the working folder's path.
    parser = _Parser(_Sink(graph), baseURI="file:///", turtle=True)
    try:
        parser.loadBuf(turtle)
    except BadSyntax as error:
        raise fault(source, error.lines + 1, f"not valid Turtle: {error._why}") from None
    except InputError as error:
        raise fault(source, parser.lines + 1, str(error)) from None
    except Exception:  # rdflib fails in many ways on a statement that is cut off
        last_line = turtle.count("\n") + 1
        raise fault(source, last_line, "not valid Turtle; is it cut off?") from None
    return graph


class _Parser(SinkParser):
    def strconst(self, argstr: str, i: int, delim: str) -> tuple[int, str]:
        """Where a string ends, and its value. rdflib copies all that it has read at each escape."""
        inside = _INSIDE_OF[delim].match(argstr, i)
        if inside is None or not argstr.startswith(delim, inside.end()):
            self.BadSyntax(argstr, i, "a string is not closed; is it cut off?")
        try:
            value = _ESCAPE.sub(_unescaped, inside[0])
        except (KeyError, ValueError, OverflowError):
            self.BadSyntax(argstr, i, "a string has a bad escape")
        self.lines += inside[0].count("\n")
        return inside.end() + len(delim), value


def _unescaped(escape: re.Match[str]) -> str:
    return _ESCAPED[escape[3]] if escape[3] else chr(int(escape[1] or escape[2], 16))


class _Sink(RDFSink):
    def newSymbol(self, *args: str) -> URIRef:
        if len(args[0]) > LONGEST_IRI:
            raise InputError(f"an IRI is over the limit of {LONGEST_IRI:,} characters")
        return super().newSymbol(*args)
