"""What counts as the same name, and what makes another thing of it."""

from random import Random

import pytest

import catalogues
from catalogues import ids
from wikined import Linker

ROWS = """\
id,name,description,type
dose,Velprazine 1.5 mg,A low dose for mild nights.,drug
high,Velprazine 15 mg,A high dose for acute attacks.,drug
drug,Tolmarazine,A sedative.,drug
salt,Barium chlorate,A salt.,drug
host,172.16.3.40,A printer.,host
web,web-eu-03,A server.,host
sharp,Z#,A language.,skill
letter,Z,An older language.,skill
plus,Rh+,A blood factor.,marker
greek,PRX-γ,A receptor.,marker
spelt,Omega-lactin,A protein.,marker
fever,Marsh fever,An illness.,illness
type,Type 3 palsy,An illness.,illness
tumour,Gland tumour,An illness.,illness
phone,Orvex 7,A phone.,product
game,Duskmoor,A game.,product
old,Quarnet (retired),A router.,product
panel,Panel 60 x 120,A panel.,product
route,Arvik to Belsund,A ferry.,route
wing,Wing A,A ward.,place
firm,Dray & Holloway Ltd,A supplier.,company
bakery,Körner Mühle GmbH,A mill.,company
nurse,Ingrid T. Solvang,A nurse.,person
clerk,"Brandvold, Paul",A clerk.,person
"""


@pytest.fixture(scope="module")
def linker(tmp_path_factory):
    return Linker(catalogues.build(tmp_path_factory.mktemp("same"), ROWS))


def whole(linker, name):
    return linker.link(name, [(0, len(name))])[0].entity_id


@pytest.mark.parametrize(
    ("name", "entry"),
    [
        ("velprazine 1,5mg", "dose"),
        ("Tolmarazien", "drug"),
        ("WEB_EU_03", "web"),
        ("z#", "sharp"),
        ("Z", "letter"),
        ("PRX gamma", "greek"),
        ("ω-lactin", "spelt"),
        ("fever of the marsh", "fever"),
        ("type III palsy", "type"),
        ("palsy, type 3", "type"),
        ("gland tumors", "tumour"),
        ("Quarnet", "old"),
        ("panel 60x120", "panel"),
        ("Dray and Holloway", "firm"),
        ("Dray & Holloway Limited", "firm"),
        ("Koerner Muehle", "bakery"),
        ("Ingrid Solvang", "nurse"),
        ("Ingrid Tora Solvang", "nurse"),
        ("P. Brandvold", "clerk"),
    ],
)
def test_the_same_name_as_people_vary_it(linker, name, entry):
    assert ids(linker, f"We spoke about {name} at noon.")[0][1] == whole(linker, name) == entry


@pytest.mark.parametrize(
    "name",
    [
        *("Velprazine 5.1 mg", "Velprazine 15 ml", "Tolmazine", "Barium chlorite"),
        *("172.16.40.3", "172.16.3.4", "172.16.3.40.1", "web-us-03", "web-eu-03-old"),
        *("Z++", "Rh-", "PRX-δ", "non-marsh fever", "Type 2 palsy", "Orvex 7 Pro", "Orvex 7s"),
        *("Duskmoor II", "Panel 120 x 60", "Belsund to Arvik", "a wing", "Dray & Holloway GmbH"),
        *("Ingrid K. Solvang", "Astrid Solvang", "Paula Brandvold", "Jean-Paul Brandvold"),
        *("Velprazine 15 mg/ml", "Velprazine 15mg/kg", "Velprazine 15 mg/5 ml"),
    ],
)
def test_a_name_that_differs_in_what_identifies_is_another_things(linker, name):
    assert ids(linker, f"We spoke about {name} at noon.") == []
    assert whole(linker, name) is None


@pytest.mark.parametrize(
    ("text", "links"),
    [
        (
            "For acute attacks, a high dose is not Velprazine 1.5 mg.",
            [("Velprazine 1.5 mg", "dose")],
        ),
        ("Signs: hay fever, marsh odour.", []),
        ("We crossed the marsh; fever followed.", []),
        ("marsh\tfever", []),
        ("Take vitamin Z, says Z. Smith.", []),
        (
            "Trials of Tolmarazine¹² and Duskmoor® ended.",
            [("Tolmarazine", "drug"), ("Duskmoor", "game")],
        ),
        ("Print on 172.16.3.40:631 now.", [("172.16.3.40", "host")]),
        ("Give Velprazine 15 mg/day.", [("Velprazine 15 mg", "high")]),
        ("Pay Dray & Holloway.", [("Dray & Holloway", "firm")]),
        (
            "Paul Brandvold left. Brandvold met Anna Brandvold.",
            [("Paul Brandvold", "clerk"), ("Brandvold", "clerk")],
        ),
    ],
)
def test_names_within_their_sentences(linker, text, links):
    assert ids(linker, text) == links


def test_what_a_text_gets_does_not_depend_on_its_batch(linker):
    texts = ["We crossed the marsh", "fever is rare", "Orvex 7", "Pro", "Ask Paul Brandvold"]
    assert list(linker.link_many(texts)) == list(map(linker.link, texts))


def test_an_alias_without_a_legal_form_is_no_name_of_another_company(tmp_path):
    rows = "id,name,aliases,type\nse,Norrby Stål AB,Norrby Stal|Norrby Steel Ltd,supplier\n"
    linker = Linker(catalogues.build(tmp_path, rows))
    for other in linker.match(["Norrby Stal GmbH", "Norrby Stål AS"]):
        assert other.confidence <= 0.1 + 1e-6
    assert ids(linker, "We paid Norrby Stal GmbH today.") == []
    assert whole(linker, "Norrby Stal AB") == whole(linker, "Norrby Steel Limited") == "se"


def test_one_label_does_not_give_a_namesake_every_use_of_a_spelling(tmp_path):
    rows = "id,name,type\n1,Tarn Haulage Ltd,supplier\n2,Tarn Haulage Ltd,supplier\n"
    labels = [
        catalogues.labelled(f"{name}, York", (name, "2"))
        for name in ("Tarn Haulage Limited", "THL")
    ]
    linker = Linker(catalogues.build(tmp_path, rows, labels=labels))
    varied, own_name = linker.match(["Tarn Haulage Limited", "THL"], ["Hull", "Hull"])
    assert (varied.entity_id, varied.status) == ("2", "review")
    assert (own_name.entity_id, own_name.status) == ("2", "match")


def test_of_thousands_of_namesakes_the_one_that_clearly_fits_is_linked(tmp_path):
    rows = [f"{number},Orla Fenwick,A clerk in room {number}." for number in range(1200)]
    rows[1100] = "diver,Orla Fenwick,A diver who inspects the harbour."
    linker = Linker(catalogues.build(tmp_path, "\n".join(["id,name,description", *rows])))
    assert ids(linker, "The diver Orla Fenwick left the harbour.") == [("Orla Fenwick", "diver")]
    [unsure] = linker.link("Ask Orla Fenwick.", unlinked=True)
    assert (unsure.entity, len(unsure.candidates)) == (None, 1200)


def test_rows_that_are_like_each_other_make_a_near_miss_less_sure(tmp_path):
    def confidence(folder, names):
        rows = "\n".join(["name", "Grand Alder Lodge Spa", *names])
        linker = Linker(catalogues.build(tmp_path / folder, rows))
        return linker.link("Alder Lodge Spa", [(0, 15)])[0].confidence

    towns = [f"{a}{b}{c}ford" for a in "BDGKMT" for b in "aeiou" for c in "lmnr"]
    apart = [f"{town} {other}ton Inn Rooms" for town, other in zip(towns, towns[::-1], strict=True)]
    alike = [f"{name}{more}" for name in apart[:60] for more in ("", f" ({name[:3]}by)")]
    assert confidence("alike", alike) < 0.97 * confidence("apart", apart)


def code(chance):
    a, b, c = chance.choices([0, 1, 2, 10, 11, 12, 21, 101, 112], k=3)
    return chance.choice(
        [
            f"10.{a}.{b}.{c}",
            f"Kelvix {a}.{b}",
            f"Kelvix {a}{chance.choice(['', '+', 'a', ' mg', ' ml'])}",
            f"{chance.choice(['HX', 'XH', 'rack', 'node'])}-{a}-{b}",
            f"TR{a}{chance.choice(['', 'A', 'B', '-A-L'])}",
        ]
    )


@pytest.mark.parametrize("seed", range(2))
def test_a_code_links_to_its_own_row_or_to_none(tmp_path, seed):
    chance = Random(seed)
    names = list(dict.fromkeys(code(chance) for _ in range(1000)))
    present = names[::2]
    linker = Linker(catalogues.build(tmp_path, "\n".join(["name", *present])))
    found = linker.link_many([f"Check {name} today." for name in names])
    asked = linker.link_many([(name, [(0, len(name))]) for name in names])
    for name, in_text, [alone] in zip(names, found, asked, strict=True):
        wanted = name if name in present else None
        assert [mention.entity for mention in in_text] == ([wanted] if wanted else []), name
        assert alone.entity == wanted, name
