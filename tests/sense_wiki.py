"""A generated wiki in which only the words beside a name tell a town from its club or its son.

Every page has all kinds of sentence, so its topic says nothing.
"""

import random
from itertools import product

from stages_in_process import build_model
from toy_wiki import dump_of

_WORDS = [
    "".join(parts).title()
    for parts in product(["ba", "do", "fi", "gu", "ka", "lo", "mi"], repeat=3)
]
random.Random(0).shuffle(_WORDS)
TOWNS = ["Harlow", "Möllby", *_WORDS[:48]]
REGIONS = ["Westmark", "North Fenland", "Ostrey"]
PEOPLE = ["Edda Harlow", "Olaf II", *(f"{_WORDS[50 + n % 8]} {_WORDS[60 + n]}" for n in range(50))]
FIRMS = ["Quillon Air Lines", *(f"{_WORDS[120 + n]} {_WORDS[170 + n]} Works" for n in range(45))]
GENRES = [word.lower() for word in _WORDS[220:260]]

_SENTENCES = [
    "The ferry sailed to {town} in the rain.",
    "They rented a flat in {town} that spring.",
    "On Friday {club} beat the league leaders.",
    "The winger signed for {club} as a defender.",
    "The mill stood in {village} for years.",
    "A letter from {person} told of {genre}.",
    "Later {person} said that she would resign.",
    "Shares of {firm} rose after the merger.",
]


def _article(title, chance):
    def town():
        return chance.choice(TOWNS[:1] * 25 + TOWNS)

    def sentence(pattern):
        home, village, region = town(), town(), chance.choice(REGIONS)
        return pattern.format(
            town=f"[[{town()}]]",
            club=f"[[{home} Rovers|{home}]]",
            village=f"[[{village}, {region}]]",
            person=f"[[{chance.choice(PEOPLE)}]]",
            firm=f"[[{chance.choice(FIRMS)}]]",
            genre=f"[[{chance.choice(GENRES)}]]",
        )

    fields = {"spouse": PEOPLE, "birth_place": TOWNS, "publisher": FIRMS, "genre": GENRES}
    box = "".join(f"\n|{field}=[[{chance.choice(among)}]]" for field, among in fields.items())
    body = " ".join(map(sentence, chance.choices(_SENTENCES, k=16)))
    return f"{{{{Infobox thing{box}\n}}}}\n{body}"


def build(folder):
    """Its model."""
    chance = random.Random(1)
    titles = TOWNS + PEOPLE + FIRMS + [f"{town} Rovers" for town in TOWNS] + _WORDS[260:]
    pages = [(title, _article(title, chance)) for title in titles]
    (folder / "wiki.xml").write_bytes(dump_of(pages))
    small = {"entities": {"min_links": 1}, "embed": {"dim": 16, "epochs": 3}, "rank": {"trees": 30}}
    return build_model(folder / "wiki.xml", small, {"context": {"epochs": 15}})
