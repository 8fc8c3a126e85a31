"""Making a completed page look like the text that people bring.

That is shorter than a page, has headlines, datelines and tables, and may be typed in lower case.
"""

import re
from collections.abc import Callable
from random import Random

from wikined.learning.annotated import Annotated, Kind, Label
from wikined.learning.name_habits import NameHabits
from wikined.learning.slips import with_slips

_SENTENCE = re.compile(r"\S.*?(?:(?<!\b\w)(?<!\b[A-Z]\w)[.!?](?= )|。|$)", re.MULTILINE)
_STORY_CHARACTERS = (300, 3000)
_LONGEST_HEADLINE = 120
_LONGEST_SENTENCE = 400
_LONG_WORD = re.compile(r"\b[^\W\d_]{4,}")
_TABLE_SHARE, _TABLE_ROWS = 0.3, 8
_ROW_LAYOUTS = ("N 9 9 9", "9. N (N) 9.9", "N 9 N 9", "N, N, 9", "N - N 9:9")  # name, number
_AFTER_DATELINES = (" - ", " — ", ": ", ", {day} - ", " {day}\n", " ({day}) - ")


def variations(
    page: Annotated, habits: NameHabits, chance: Random, stories: int, sentences: int
) -> list[Annotated]:
    """Up to so many stretches of the page, dressed as news, and single sentences in any case."""
    spans = [match.span() for match in _SENTENCE.finditer(page.text)]
    short = [span for span in spans if span[1] - span[0] <= _LONGEST_SENTENCE]
    drawn = chance.sample(short, min(sentences, len(short) // 2 + len(short) % 2))
    recasings: list[Callable[[str], str]] = [
        str,
        str,
        str,
        str.lower,
        str.lower,
        str.upper,
        _title_case,
    ]
    singles = [_recased(page.cut(*span), chance.choice(recasings)) for span in drawn]
    stretches = _stretches(spans, chance)
    # The lead is where a page introduces its names, as a story does.
    chosen = stretches[:1] + chance.sample(stretches[1:], min(stories, len(stretches) or 1) - 1)
    news = [_as_news(page.cut(*span), habits, chance) for span in chosen]
    tables = [_as_table(page, chance)] if chance.random() < _TABLE_SHARE else []
    return [with_slips(text, habits, chance) for text in news + singles + tables]


def _stretches(sentences: list[tuple[int, int]], chance: Random) -> list[tuple[int, int]]:
    """The page, cut between sentences into pieces of the length of a story."""
    stretches: list[tuple[int, int]] = []
    limit = -1
    for start, end in sentences:
        if start > limit:
            stretches.append((start, end))
            limit = start + chance.randint(*_STORY_CHARACTERS)
        stretches[-1] = stretches[-1][0], min(end, limit + _STORY_CHARACTERS[1])
    return stretches


def _as_news(story: Annotated, habits: NameHabits, chance: Random) -> Annotated:
    """Sometimes one of its short sentences becomes a headline, and one of its places a dateline."""
    opening = Annotated("", [])
    short = [m for m in _SENTENCE.finditer(story.text) if 20 < len(m[0]) <= _LONGEST_HEADLINE]
    if short and chance.random() < 0.5:
        headline = story.cut(*chance.choice(short).span())
        opening = _recased(headline, chance.choice([str.upper, str.upper, _title_case]))
        opening += Annotated("\n", [])
    places = [
        label for label in story.of_kind(Kind.NAME) if habits.is_named_place(story.text, label)
    ]
    if places and chance.random() < 0.4:
        place: Label = chance.choice(places)
        day = f"{chance.randint(1950, 2030)}-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}"
        opening += _recased(story.cut(place.start, place.end), str.upper)
        opening += Annotated(chance.choice(_AFTER_DATELINES).format(day=day), [])
    return opening + story


def _as_table(page: Annotated, chance: Random) -> Annotated:
    """Some of the page's names in rows with figures. Extraction drops the wiki's own tables."""
    names = list({page.text[one.start : one.end]: one for one in page.of_kind(Kind.NAME)}.values())
    chance.shuffle(names)
    layout, table = chance.choice(_ROW_LAYOUTS), Annotated("", [])
    change: Callable[[str], str] = str.upper if chance.random() < 0.2 else str
    for _ in range(min(len(names) // 2, _TABLE_ROWS)):
        for cell in layout:
            if cell == "N":
                name = names.pop()._replace(is_resolved=False)
                table += Annotated(
                    page.text[name.start : name.end],
                    [name._replace(start=0, end=name.end - name.start)],
                )
            else:
                table += Annotated(str(chance.randrange(40)) if cell == "9" else cell, [])
        table += Annotated("\n", [])
    return _recased(table, change)


def _recased(text: Annotated, change: Callable[[str], str]) -> Annotated:
    changed = change(text.text)
    return Annotated(changed, text.labels) if len(changed) == len(text.text) else text


def _title_case(text: str) -> str:
    return _LONG_WORD.sub(lambda word: word[0][0].upper() + word[0][1:], text)
