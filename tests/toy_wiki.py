"""A small generated MediaWiki dump with planted ambiguity.

Every page belongs to a topic, uses that topic's nouns, and links within it. A name in `SENSES`
means one entity in one topic and another in the next, so only the context tells them apart.
"""

import bz2
import random
from itertools import product
from xml.sax.saxutils import escape

NOUNS = {
    "sky": "planet orbit telescope comet crater moon galaxy asteroid eclipse astronomer",
    "chemistry": "metal acid atom laboratory compound reaction molecule vapor chemist solvent",
    "wildlife": "forest predator prey habitat jungle fur claw mammal reptile swamp",
    "cars": "engine wheel sedan factory driver gearbox brake highway garage fuel",
    "software": "compiler program syntax library computer interpreter developer code bug database",
    "music": "album guitar singer concert song drummer melody chorus band piano",
}
NOUNS = {topic: nouns.split() for topic, nouns in NOUNS.items()}

# Surface -> topic -> title. The first sense is linked about twice as often as the second.
SENSES = {
    "Mercury": {"sky": "Mercury (planet)", "chemistry": "Mercury (element)"},
    "Jaguar": {"wildlife": "Jaguar (animal)", "cars": "Jaguar Cars"},
    "Python": {"software": "Python (programming language)", "wildlife": "Python (snake)"},
    "Saturn": {"sky": "Saturn (planet)", "cars": "Saturn Motors"},
    "Rust": {"chemistry": "Rust (oxide)", "software": "Rust (programming language)"},
    "Eagles": {"music": "Eagles (band)", "wildlife": "Eagles (birds)"},
}

# Titles that are linked under their own name.
PLAIN = {
    "sky": ["Venus", "Halley's Comet", "St. Elmo Observatory"],
    "chemistry": ["Sulfur", "Marie Curie", "Café Müller Laboratory"],
    "wildlife": ["Amazon River", "Ocelot", "São Tomé"],
    "cars": ["Coventry", "Smith & Sons", "Route 66"],
    "software": ["Linux", "C++", "Node.js"],
    "music": ['"Heroes" (album)', "AC/DC", "R.E.M.", "Live: 100% *Loud*?"],
}

REDIRECTS = {
    "Quicksilver": "Mercury (element)",
    "Hydrargyrum": "Quicksilver",
    "Morning Star": "Venus",
    "Panthera onca": "Jaguar (animal)",
    "Loop one": "Loop two",
    "Loop two": "Loop one",
}
DISAMBIGUATION = "Mercury"

# With infoboxes, a topic's pages link to most of its fillers from a field that tells this type.
TOPIC_TYPES = dict.fromkeys(NOUNS, ("genre", "other")) | {
    "music": ("spouse", "person"),
    "cars": ("manufacturer", "organization"),
    "wildlife": ("birth_place", "place"),
}

_FILLERS_PER_TOPIC = 60
_FILLERS_IN_INFOBOXES = 45
_VERBS = ["has", "needs", "follows", "shows", "makes", "keeps", "brings", "takes"]
_SYLLABLES = ["ba", "do", "fi", "gu", "ka", "lo", "mi", "nu", "ro", "ti", "vo", "ze"]


def context(topic):
    """A sentence that leaves no doubt about its topic, and names no entity."""
    return "The " + " and the ".join(NOUNS[topic][:6]) + " are here."


def sentence_about(surface, topic):
    """A text that opens with `surface`, in the sense that it has in `topic`."""
    return f"{surface} is well known. {context(topic)}"


def pages(seed=0, infoboxes=False):
    """The wiki's articles and redirects as (title, wikitext)."""
    rng = random.Random(seed)
    names = ["".join(parts).title() + "n" for parts in product(_SYLLABLES, repeat=3)]
    rng.shuffle(names)
    articles = []
    for topic in NOUNS:
        fillers = [names.pop() for _ in range(_FILLERS_PER_TOPIC)]
        senses = [by_topic[topic] for by_topic in SENSES.values() if topic in by_topic]
        links = _links(topic, fillers)
        for number, title in enumerate(senses + PLAIN[topic] + fillers):
            box = _infobox(topic, fillers[number % _FILLERS_IN_INFOBOXES]) if infoboxes else ""
            articles.append((title, box + _article(rng, title, topic, links)))
    rng.shuffle(articles)
    entries = "".join(f"* [[{title}]]\n" for title in SENSES[DISAMBIGUATION].values())
    listing = f"'''{DISAMBIGUATION}''' may refer to:\n{entries}{{{{disambiguation}}}}"
    redirects = [(title, f"#REDIRECT [[{target}]]") for title, target in REDIRECTS.items()]
    return [*articles, (DISAMBIGUATION, listing), *redirects]


def write_dump(path, seed=0, infoboxes=False):
    """Write the wiki as XML, compressed if the name ends in .bz2."""
    data = dump_of(pages(seed, infoboxes))
    path.write_bytes(bz2.compress(data) if path.suffix == ".bz2" else data)
    return path


def dump_of(titles_and_texts):
    """A dump of these pages. Their ids count from 1."""
    body = "".join(_page(number, *page) for number, page in enumerate(titles_and_texts, start=1))
    return (_HEADER + body + "</mediawiki>\n").encode()


def _links(topic, fillers):
    """The topic's wikitext links, each repeated by its weight."""
    links = [f"[[{title}]]" for title in PLAIN[topic] * 6 + fillers]
    for surface, by_topic in SENSES.items():
        if topic in by_topic:
            weight = 24 if topic == next(iter(by_topic)) else 12
            links += [f"[[{by_topic[topic]}|{surface}]]"] * weight
    if topic == "chemistry":
        links += ["[[Quicksilver]]"] * 3
    return links


def _infobox(topic, target):
    return f"{{{{Infobox thing\n| {TOPIC_TYPES[topic][0]} = [[{target}]]\n}}}}\n"


def _article(rng, title, topic, links):
    def noun():
        return rng.choice(NOUNS[topic])

    lead = f"'''{title.split(' (')[0]}''' is a {noun()} of the {noun()}."
    body = [
        f"The {noun()} of {rng.choice(links)} {rng.choice(_VERBS)} a {noun()} and the {noun()}."
        for _ in range(12)
    ]
    return " ".join([lead, *body[:6]]) + "\n\n" + " ".join(body[6:])


def _page(number, title, text):
    redirect = f'<redirect title="{REDIRECTS[title]}" />' if title in REDIRECTS else ""
    return (
        f"  <page>\n    <title>{escape(title)}</title>\n    <ns>0</ns>\n    <id>{number}</id>\n"
        f"    {redirect}\n    <revision>\n      <id>{number}</id>\n"
        f'      <text xml:space="preserve">{escape(text)}</text>\n    </revision>\n  </page>\n'
    )


_HEADER = """\
<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11" xml:lang="en">
  <siteinfo>
    <sitename>Toypedia</sitename>
    <dbname>toywiki</dbname>
    <base>https://toy.example.org/wiki/Main_Page</base>
    <case>first-letter</case>
    <namespaces>
      <namespace key="0" case="first-letter" />
      <namespace key="1" case="first-letter">Talk</namespace>
      <namespace key="6" case="first-letter">File</namespace>
      <namespace key="10" case="first-letter">Template</namespace>
      <namespace key="14" case="first-letter">Category</namespace>
    </namespaces>
  </siteinfo>
"""
