"""Making a completed page look like the text that people bring.

That is shorter than a page, has headlines, datelines and tables, and may be typed in lower case.
"""

import re
from collections.abc import Callable
from random import Random

from wikined.learning.annotated import Annotated, Kind, Label
from wikined.learning.name_habits import NameHabits
from wikined.learning.news_forms import in_news_forms
from wikined.learning.slips import with_slips

_SENTENCE = re.compile(r"\S.*?(?:(?<!\b\w)(?<!\b[A-Z]\w)[.!?](?= )|。|$)", re.MULTILINE)
_STORY_CHARACTERS = (300, 3000)
_LONGEST_HEADLINE = 120
_LONGEST_SENTENCE = 400
_LONG_WORD = re.compile(r"\b[^\W\d_]{4,}")
_TABLE_SHARE, _TABLE_ROWS = 0.5, 10
_ROW_LAYOUTS = ("N 9 9 9", "9. N (N) 9.9", "N 9 N 9", "N, N, 9", "N - N 9:9")  # name, number
_LIST_LAYOUTS = ("N|N\n", "|N|N|9|\n", "N,N\n", "N/N/", "N N ", "N N 999\n", "9 N N N\n", "N\n")
_STANDINGS_LAYOUTS = ("N 9 9 9 9\n", "N 9 N 9\n", "N - N 9:9\n", "9. N 9\n", "N - N\n")
_FEWEST_TEAMS = 4
_OPENS_WITH_NAME = 0.1
_AFTER_DATELINES = (" - ", " — ", ": ", ", {day} - ", " {day}\n", " ({day}) - ")


def variations(
    page: Annotated,
    habits: NameHabits,
    chance: Random,
    stories: int,
    sentences: int,
    linked_sentences: int = 0,
) -> list[Annotated]:
    """Up to so many stretches of the page, dressed as news, and single sentences in any case."""
    spans = [match.span() for match in _SENTENCE.finditer(page.text)]
    short = [span for span in spans if span[1] - span[0] <= _LONGEST_SENTENCE]
    # A sentence with a link has a label that an editor gave.
    linked = [span for span in short if any(label.is_link for label in page.cut(*span).labels)]
    drawn = chance.sample(short, min(sentences, len(short) // 2 + len(short) % 2))
    drawn += chance.sample(linked, min(linked_sentences, len(linked)))
    recasings: list[Callable[[str], str]] = [
        *[str] * 5,
        str.lower,
        str.lower,
        str.upper,
        _title_case,
    ]
    singles = [
        _recased(_single(page.cut(*s), habits, chance), chance.choice(recasings)) for s in drawn
    ]
    stretches = _stretches(spans, chance)
    # The lead is where a page introduces its names, as a story does.
    chosen = stretches[:1] + chance.sample(stretches[1:], min(stories, len(stretches) or 1) - 1)
    news = [
        _as_news(in_news_forms(page.cut(*span), habits, chance), habits, chance) for span in chosen
    ]
    tables = [_as_table(page, chance)] if chance.random() < _TABLE_SHARE else []
    standings = _as_standings(page, short, habits, chance)
    lists = [_as_list(page, habits, chance)] if chance.random() < _TABLE_SHARE else []
    return [
        with_slips(text, habits, chance) for text in news + singles + tables + lists + standings
    ]


def _single(sentence: Annotated, habits: NameHabits, chance: Random) -> Annotated:
    """Sometimes it is cut to open with a name, as few of a wiki's sentences do."""
    names = sentence.of_kind(Kind.NAME)
    if names and chance.random() < _OPENS_WITH_NAME:
        sentence = sentence.cut(chance.choice(names).start, len(sentence.text))
    return in_news_forms(sentence, habits, chance)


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
    named = _distinct_names(page).items()
    names = [Annotated.of(name, label._replace(is_resolved=False)) for name, label in named]
    return _in_rows(names, chance.choice(_ROW_LAYOUTS) + "\n", chance)


def _distinct_names(page: Annotated) -> dict[str, Label]:
    return {page.text[label.start : label.end]: label for label in page.of_kind(Kind.NAME)}


def _as_standings(
    page: Annotated, sentences: list[tuple[int, int]], habits: NameHabits, chance: Random
) -> list[Annotated]:
    """Tables of figures under a sentence: of teams by the names of their places, and of places."""
    teams: dict[str | None, tuple[str | None, Label]] = {}
    places = teams.copy()
    for label in page.of_kind(Kind.NAME):
        if label.is_link and habits.type_of(label.entity) == "organization":
            teams[label.entity] = habits.place_for(label.entity or "", label.entity), label
        elif habits.is_named_place(page.text, label):
            places[label.entity] = page.text[label.start : label.end], label
    teams = {title: named for title, named in teams.items() if named[0]}
    kinds = [teams, teams] if len(teams) >= _FEWEST_TEAMS else []
    if chance.random() < _TABLE_SHARE / 2:
        kinds.append(places)
    tables = []
    for named in kinds if sentences else ():
        names = [Annotated.of(name or "", label) for name, label in named.values()]
        rows = _in_rows(names, chance.choice(_STANDINGS_LAYOUTS), chance)
        tables.append(page.cut(*chance.choice(sentences)) + Annotated.of("\n") + rows)
    return tables


def _as_list(page: Annotated, habits: NameHabits, chance: Random) -> Annotated:
    """Names with nothing but a sign or a space between them, as in an address or a row of cells."""
    layout = chance.choice(_LIST_LAYOUTS)
    names = [
        Annotated.of(name, label)
        for name, label in _distinct_names(page).items()
        # With only a space between them, only places can be told apart.
        if " " not in layout or habits.is_named_place(page.text, label)
    ]
    rows = _in_rows(names, layout, chance)
    nouns = [word.capitalize() for word in _LONG_WORD.findall(page.text) if word.islower()]
    if nouns and " " not in layout and chance.random() < 0.5:
        header = re.sub("[N9]", lambda _: chance.choice(nouns), layout)
        rows = Annotated.of(header.rstrip("/\n") + "\n") + rows
    return rows


def _in_rows(names: list[Annotated], layout: str, chance: Random) -> Annotated:
    names, table = chance.sample(names, len(names)), Annotated.of("")
    for _ in range(min(len(names) // layout.count("N"), chance.randint(1, _TABLE_ROWS))):
        for cell in layout:
            if cell == "N":
                table += names.pop()
            else:
                table += Annotated.of(str(chance.randrange(40)) if cell == "9" else cell)
    return _recased(table, str.upper if chance.random() < 0.3 else str)


def _recased(text: Annotated, change: Callable[[str], str]) -> Annotated:
    changed = change(text.text)
    return Annotated(changed, text.labels) if len(changed) == len(text.text) else text


def _title_case(text: str) -> str:
    return _LONG_WORD.sub(lambda word: word[0][0].upper() + word[0][1:], text)
