"""Counting the characters that the markup's patterns pass over, as a measure of work."""

import re
import sys


class Meter:
    """Stands in for the patterns of `wikined.wiki.markup`.

    It sees text that is searched again and again, but not backtracking within one match, which
    benchmarks/malformed_pages.py times.
    """

    def __init__(self, monkeypatch):
        self.characters = 0
        modules = [m for name, m in sys.modules.items() if name.startswith("wikined.wiki.markup.")]
        for names in map(vars, modules):
            tables = [one for name, one in names.items() if name.isupper() and type(one) is dict]
            for table in (names, *tables):
                for name, value in list(table.items()):
                    if isinstance(value, re.Pattern):
                        monkeypatch.setitem(table, name, _Metered(value, self))


class _Metered:
    def __init__(self, pattern, meter):
        self._pattern, self._meter = pattern, meter

    def search(self, text, start=0, end=sys.maxsize):
        found = self._pattern.search(text, start, end)
        self._meter.characters += (found.end() if found else min(end, len(text))) - start
        return found

    def match(self, text, start=0, end=sys.maxsize):
        found = self._pattern.match(text, start, end)
        self._meter.characters += len(found[0]) if found else 1
        return found

    def __getattr__(self, method):
        def over_all_the_text(*arguments, **options):
            self._meter.characters += len(arguments[method.startswith("sub")])
            return getattr(self._pattern, method)(*arguments, **options)

        return over_all_the_text
