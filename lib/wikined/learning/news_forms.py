"""Writing the names of a wiki's text as news and records write them."""

from random import Random
from string import ascii_uppercase

from wikined.learning.annotated import Annotated, Kind, Label
from wikined.learning.name_habits import NameHabits
from wikined.linking.wikipedia.variants import OTHER_NUMERAL
from wikined.text.conventions import CLEAR_LEGAL_FORMS, LEGAL_FORMS
from wikined.text.surfaces import loose_key

# Shares of the names that can take each form.
_LEGAL_FORM, _TICKER, _INITIALS, _FIRST_WORD = 0.06, 0.05, 0.2, 0.2
_INVERTED, _TITLED = 0.06, 0.06
_OTHER_NUMERAL, _BY_PLACE = 0.25, 0.1
_BEFORE_DAY, _AFTER_DAY, _BEFORE_DATE = 0.015, 0.005, 0.005
_REGION_CODE, _REGION_IN_BRACKETS, _REGION_WITHOUT_COMMA = 0.3, 0.05, 0.1
_FORMS = ["Co", "Co Ltd", "Inc", "Inc", "Corp", "Corp", *map(str.capitalize, CLEAR_LEGAL_FORMS)]
_UNKNOWN = Label(0, 0, Kind.UNKNOWN)


def in_news_forms(text: Annotated, habits: NameHabits, chance: Random) -> Annotated:
    """The text with some names rewritten, and with words that are no names beside some."""
    pieces, position = [], 0
    seen: set[str] = set()
    earlier: Label | None = None
    for label in text.of_kind(Kind.NAME):
        name, between = text.text[label.start : label.end], text.cut(position, label.start)
        kind = habits.type_of(label.entity)
        if between.text == ", " and earlier and (earlier.entity or "").endswith(f", {name}"):
            pieces.append(_region(name, label, chance))
        elif kind == "organization":
            pieces += between, _organization(name, label, name in seen, habits, chance)
        elif kind == "person":
            pieces += between, _person(name, label, habits, chance)
        else:
            pieces += between, Annotated.of(_with_other_numeral(name, chance), label)
        if text.text[label.end : label.end + 1] in " .":
            pieces.append(Annotated.of(_time_after(habits, chance)))
        seen.add(name)
        position, earlier = label.end, label
    return Annotated.joined([*pieces, text.cut(position, len(text.text))])


def _region(name: str, label: Label, chance: Random) -> Annotated:
    """What follows the town in "Portland, Maine"."""
    luck, words = chance.random(), name.split()
    if luck < _REGION_CODE and len(name) > 2:
        second = words[-1][0] if len(words) > 1 else chance.choice(name[1:])
        return Annotated.of(", ") + Annotated.of((name[0] + second).upper(), _UNKNOWN)
    if luck > 1 - _REGION_IN_BRACKETS:
        return Annotated.of(" (") + Annotated.of(name, label) + Annotated.of(")")
    has_comma = luck < 1 - _REGION_IN_BRACKETS - _REGION_WITHOUT_COMMA
    return Annotated.of(", " if has_comma else " ") + Annotated.of(name, label)


def _organization(
    name: str, label: Label, is_repeat: bool, habits: NameHabits, chance: Random
) -> Annotated:
    luck, words = chance.random(), name.split()
    initials = "".join(word[0] for word in words if word[0].isupper())
    if chance.random() < _BY_PLACE and (place := habits.place_for(name, label.entity)):
        return Annotated.of(place, label)
    if is_repeat and len(initials) > 1:
        if luck < _INITIALS:
            return Annotated.of(initials, label)
        if luck > 1 - _FIRST_WORD and habits.may_stand_alone(words[0]):
            return Annotated.of(words[0], label)
    elif luck < _LEGAL_FORM and loose_key(words[-1]) not in LEGAL_FORMS:
        form = chance.choice(_FORMS) + chance.choice(["", "."])
        return Annotated.of(f"{name} {form}", label)
    elif luck > 1 - _TICKER:
        exchange = Annotated.of("".join(chance.choices(ascii_uppercase, k=4)), _UNKNOWN)
        ticker = Annotated.of(f": {chance.choice(ascii_uppercase)})")
        return Annotated.of(name, label) + Annotated.of(" (") + exchange + ticker
    return Annotated.of(name, label)


def _person(name: str, label: Label, habits: NameHabits, chance: Random) -> Annotated:
    luck, words = chance.random(), name.split()
    if luck < _INVERTED and len(words) == 2:
        return Annotated.of(f"{words[1]}, {words[0]}", label)
    before = ""
    if luck > 1 - _TITLED and habits.abbreviations:
        before = chance.choice(habits.abbreviations) + chance.choice([". ", ". ", " "])
    elif chance.random() < _AFTER_DAY and habits.calendar_words:
        before = f"{chance.choice(habits.calendar_words)} "
    return Annotated.of(before) + Annotated.of(_with_other_numeral(name, chance), label)


def _with_other_numeral(name: str, chance: Random) -> str:
    head, space, last = name.rpartition(" ")
    is_changed = space and last in OTHER_NUMERAL and chance.random() < _OTHER_NUMERAL
    return f"{head} {OTHER_NUMERAL[last]}" if is_changed else name


def _time_after(habits: NameHabits, chance: Random) -> str:
    """Mostly nothing, or else the likes of " Tuesday" and " Dec. 16"."""
    luck = chance.random()
    if luck < _BEFORE_DAY and habits.calendar_words:
        return f" {chance.choice(habits.calendar_words)}"
    if luck > 1 - _BEFORE_DATE and habits.abbreviations:
        return f" {chance.choice(habits.abbreviations)}. {chance.randint(1, 28)}"
    return ""
