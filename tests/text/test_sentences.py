import pytest

from wikined.text.sentences import LONGEST_SENTENCE, first_sentence


@pytest.mark.parametrize(
    ("first", "rest"),
    [
        ("Oz is a land.", " Few go there."),
        ("St. Ives is a town near Mt. Oz.", " It is small."),
        ("J. R. Oz Jr. was a U.S. Army officer in 1950.", " Later he left."),
        ('Al "A.J." Oz is a driver.', " Fans like him."),
        ("Oz (b. 1950. Died 1990) was a poet.", " Few read him."),
        ("Oz (or Ozz was a poet.", " Few (very few) read him."),
        ("Help! At Home is a band.", " Few hear it."),
        ("Oz is a computer by Acme Ltd.", " It is slow."),
        ("Oz kam am 3. Mai zur Welt.", " Dann ging er."),
        ("Иванов И. И. — поэт.", " Жил долго."),
        ("オズ（おず。Oz）は国である。", "人口は少ない。"),
        ("ओज़ एक देश है।", " यह छोटा है।"),
        ("A pump for oil", "\nIt is red."),
        ("", " \n"),
    ],
)
def test_where_the_first_sentence_ends(first, rest):
    assert first_sentence(first + rest) == first


def test_notes_and_headings_above_the_lead_are_passed_over():
    assert first_sentence("History.\nIt was built in 1900. Then") == "It was built in 1900."
    text = "For the film, see below.\nOz is a land. Few go there."
    assert first_sentence(text, ["Oz"]) == "Oz is a land."


@pytest.mark.parametrize(("piece", "ending"), [("words, ", "words…"), ("国", "国…")])
def test_a_long_sentence_is_cut(piece, ending):
    sentence = first_sentence(piece * 400)
    assert sentence.endswith(ending)
    assert LONGEST_SENTENCE - 10 < len(sentence) <= LONGEST_SENTENCE
