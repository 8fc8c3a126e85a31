"""Small generated wikis about people and towns, whose editors behave like real ones.

They link a name once, go on with the surname, link some common nouns, and never link a weekday.
"""

import random
from itertools import product
from typing import NamedTuple

from stages_in_process import build_model
from toy_wiki import dump_of


class Language(NamedTuple):
    """In a sentence, {P} is a person, {S} their surname, {T} a town and {C} a concept."""

    syllables: str
    people: list[str]
    towns: list[str]
    concepts: list[str]
    sentences: list[str]


LANGUAGES = {
    "en": Language(
        "ba do fi gu ka lo mi nu ro ti vo ze",
        ["Irena Łubień", "Oswin Tarrowfield", "Marsa Green"],
        ["Marsa", "Ellingbrook", "New Harbor Point", "NOVA"],
        ["harbor", "glass", "Quellia minor", "river fever", "copper"],
        [
            "On Monday {P} left for {T}. Later {S} came back by boat.",
            "The mayor met Minister {P} in {T}, and the minister spoke of {C}.",
            "{P} was born near {T}. {S} sold {C} and green tea for a living.",
            "It is a long way from {T} to {T}. In spring a new road is open on Friday.",
            "A letter from {P} told of {C}. The town meets in the hall at one point.",
            "Visitors to {T} like the old market, said {P}. That pleased {S} a lot.",
        ],
    ),
    "de": Language(
        "ber dor fin gun kal lom mer nur",
        ["Albrecht Wendelin"],
        ["Ottersheim"],
        ["Glas"],
        [
            "Am Montag fuhr {P} nach {T}. Dort blieb {S} lange.",
            "{P}s Briefe liegen in {T} im Archiv.",
            "Die Stadt {T} ist alt, und {T}s Markt ist groß.",
            "Eine Rede von {P} war kurz.",
        ],
    ),
    "tr": Language(
        "ba dı fi gü ka lı mi nu",
        ["Işık Yıldırım"],
        ["Kırıkpınar", "İnceyazı", "Iğdır"],
        ["cam"],
        ["Dün {P} ile {T} için yeni yol açıldı.", "{T} büyük bir şehirdir.", "Sonra {P} geldi."],
    ),
    "el": Language(
        "βα δό φι γου κα λο μη νέ",
        ["Νίκος Δράκος"],
        ["Καλλιθέα", "Λευκές Πηγές"],
        ["γυαλί"],
        ["Χθες ο {P} πήγε στην {T}.", "Βροχή έπεσε στην {T} το πρωί.", "Μίλησε ο {P} για {C}."],
    ),
    "ko": Language(
        "바 도 피 구 카 로 미 누",
        ["김하늘"],
        ["한빛시", "달내"],
        ["유리"],
        [
            "{T}은 큰 도시다.",
            "학생들은 {T}에 대해 배웠다.",
            "{P}는 {T}에서 태어났다.",
            "{T}가 커졌다.",
        ],
    ),
}


def pages(code):
    """The wiki's articles as (title, wikitext)."""
    language, chance = LANGUAGES[code], random.Random(0)
    words = ["".join(parts).title() for parts in product(language.syllables.split(), repeat=3)]
    chance.shuffle(words)
    towns = language.towns + [words.pop() for _ in range(110)]
    given = [words.pop() for _ in range(12)] + towns[:3]  # some people are called after a town
    given = [name for name in given if " " not in name]
    people = language.people + [f"{chance.choice(given)} {words.pop()}" for _ in range(110)]

    firms, genres = ([words.pop() for _ in range(40)] for _ in range(2))
    genres += language.concepts

    def article(title):
        linked, parts = set(), [f"'''{title}''' –"]

        def mention(name):
            is_new = name not in linked and name != title
            linked.add(name)
            return f"[[{name}]]" if is_new else name

        for sentence in chance.choices(language.sentences, k=10):
            # Now and then a person is too obscure to have a page or a link.
            is_known = chance.random() < 0.8
            person = (
                chance.choice(people)
                if is_known
                else f"{chance.choice(given)} {chance.choice(words)}"
            )
            while "{T}" in sentence:
                sentence = sentence.replace("{T}", mention(chance.choice(towns)), 1)
            concept = mention(chance.choice(language.concepts)) if "{C}" in sentence else ""
            name = mention(person) if is_known and "{P}" in sentence else person
            if not is_known and chance.random() < 0.5:
                name = f"[[{person}]]"  # a red link
            parts.append(sentence.format(P=name, S=person.split()[-1], C=concept))
        fields = {"spouse": people, "birth_place": towns, "publisher": firms, "genre": genres}
        box = "".join(f"\n|{field}=[[{chance.choice(among)}]]" for field, among in fields.items())
        return f"{{{{Infobox thing{box}\n}}}}\n" + " ".join(parts)

    titles = people + towns + [name[0].upper() + name[1:] for name in language.concepts]
    return [(title, article(title)) for title in titles]


def build(folder, code="en", **sections):
    """A model of the wiki in this language."""
    (folder / "wiki.xml").write_bytes(dump_of(pages(code)))
    small = {
        "extract": {"language": code},
        "entities": {"min_links": 2},  # the firms and genres, but not the obscure people
        "embed": {"dim": 16, "epochs": 3},
        "rank": {"trees": 30},
    }
    return build_model(folder / "wiki.xml", small, sections)
