"""How many of a dump's inline templates keep their words.

    python benchmarks/inline_templates.py DUMP [--every N]

A call is inline if it stands outside other templates, tables, footnotes and image lines, on a line
that has a word of its own. It keeps its words if, extracted alone between two words, it leaves a
letter, digit or symbol. Only the calls named in WORDLESS are taken to show none, so every unknown
icon counts as a loss. The rules are measured, and not the dump's template pages.
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from wikined.wiki.articles import Wikitext
from wikined.wiki.dump.header import read_header
from wikined.wiki.dump.pages import read_range
from wikined.wiki.markup.parser import Markup
from wikined.wiki.markup.tables import strip_tables
from wikined.wiki.markup.tags import strip_extensions

# Footnote calls and the comma between two, flags and icons, anchors, spaces, quotation marks, and
# "citation needed" where it wraps no words.
WORDLESS = re.compile(
    r",|(sfn\w*|efn|refn|note|ref|rp|#tag:ref|plume|drapeau2?|flagicon|ancre|anchor)(\|.*)?"
    r"|[a-z]{3}-d|clr|nbsp|'|(début|fin)( de)? citation|citation (début|fin)"
    r"|(refnec|refsou|r[ée]f(érence)? (nécessaire|souhaitée)|citation needed)(\|date=[^|]*)?",
    re.IGNORECASE | re.DOTALL,
)
IMAGE_LINE = re.compile(r"\[\[[^\]|]*\.\w{3,4}\s*\|")


def inline_calls(wikitext: str) -> Iterator[str]:
    text = strip_extensions("\n" + wikitext, [])
    calls, outline, depth, position = [], [], 0, 0
    for braces in re.finditer(r"\{\{|\}\}", text):
        if braces[0] == "{{":
            if not depth:
                outline.append(text[position : braces.start()])
                position = braces.end()
            depth += 1
        elif depth and not (depth := depth - 1):
            outline.append(f"\0{len(calls)}\1")
            calls.append(text[position : braces.start()])
            position = braces.end()
    for line in strip_tables("".join(outline) + text[position:], []).split("\n"):
        if re.search(r"[^\W\d]{2}", line) and not IMAGE_LINE.match(line):
            yield from (calls[int(number)] for number in re.findall("\0([0-9]+)\1", line))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dump", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take every Nth article")
    arguments = parser.parse_args()
    header = read_header(arguments.dump, None)
    pages = read_range(arguments.dump, header, 0, arguments.dump.stat().st_size)
    articles = islice((p for p in pages if isinstance(p, Wikitext)), 0, None, arguments.every)
    calls = Counter(call for article in articles for call in inline_calls(article.wikitext))
    with_words = Counter({c: n for c, n in calls.items() if not WORDLESS.fullmatch(c.strip())})

    markup = Markup(header.site, header.namespaces)
    lost: Counter[str] = Counter()
    for call, uses in with_words.items():
        text = markup.parse("Before {{" + call + "}} after", "Title").text
        if not text.removeprefix("Before").removesuffix("after").strip(" \n.,;:()"):
            lost[re.split("[|:]", call)[0].strip().lower()] += uses
    kept = with_words.total() - lost.total()
    print(f"{calls.total():,} inline calls, of which {with_words.total():,} show words")
    print(f"{kept:,} keep them: {kept / with_words.total():.1%}")
    print("lost most often:", ", ".join(f"{name} {uses}" for name, uses in lost.most_common(25)))


if __name__ == "__main__":
    main()
