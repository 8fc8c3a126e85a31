import gzip

import pytest

from wikined.datasets.related_entities import Ranking, read_rankings
from wikined.datasets.word_pairs import read_word_pairs
from wikined.store.errors import InputError


@pytest.mark.parametrize(
    "text",
    [
        "cup\tmug\t8.5\nSun\tice\t2\n",
        "\ufeffcup\tmug\t8.5\r\n\r\nSun\tice\t2\r\n\t\t\r\n",
        "# a comment\nWord 1\tWord 2\tHuman (mean)\ncup\tmug\t8.5\nSun\tice\t2",
        "My pairs,,\nfirst,second,score\ncup,mug,8.5\nSun, ice, 2\n",
        '"cup";"mug";"8,5"\nSun;ice;2\n',
        "Wort 1;Wort 2;Wert\rcup;mug;8,5\rSun;ice;2\r",
        "word1,word2,raters,avg\ncup,mug,13,8.5\nSun,ice,13,2\n",
        "word1,word2,similarity_rank,human_mean\ncup,mug,1,8.5\nSun,ice,9,2\n",
        "# word1\tword2\tn_raters\tscore\ncup\tmug\t13\t8.5\nSun\tice\t13\t2\n",
        "cup   mug  8.5\n Sun ice 2 \n",
        ",word1,word2,score\n0,cup,mug,8.5\n1,Sun,ice,2\n",
        "word1\tword2\tPOS\tSimLex999\tconc\ncup\tmug\tN\t8.5\t4.1\nSun\tice\tN\t2\t3.2\n",
    ],
)
def test_word_pairs_as_people_save_them(tmp_path, text):
    (tmp_path / "pairs").write_bytes(text.encode())
    assert read_word_pairs(tmp_path / "pairs") == [("cup", "mug", 8.5), ("sun", "ice", 2.0)]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("cup\tmug\t8.5\nsun\tice\thigh\n", 2),
        ("cup\tmug\t8.5\nsun\tice\tnan\n", 2),
        ("cup\tmug\nsun\tice\t2\n", 1),
        ("cup\tmug\t8.5.1\nsun\tice\t2\n", 1),
        ("cup\tmug\tn/a\nsun\tice\t2\n", 1),
        ("sun,ice,2\ncup,mug,8,5\n", 2),
        ("", 1),
    ],
)
def test_a_malformed_pair_is_named(tmp_path, text, line):
    (tmp_path / "pairs").write_text(text)
    with pytest.raises(InputError, match=f"pairs, line {line}: .*two words and a score"):
        read_word_pairs(tmp_path / "pairs")


def test_kore_ranks_the_first_highest(tmp_path):
    (tmp_path / "kore").write_bytes("\ufeffSun\r\n\tStar\r\n\tIce\r\n\r\nTea\r\n  Cup\r\n".encode())
    assert read_rankings(tmp_path / "kore") == [
        Ranking("Sun", ["Star", "Ice"], [2, 1]),
        Ranking("Tea", ["Cup"], [1]),
    ]


def test_ceccarelli_is_grouped_by_query(tmp_path):
    lines = b"1 qid:1 1:0.5 # 10-11 doc\n0 qid:2 1:0 # 20-21 doc\n0 qid:1 1:-2e-3 # 10-12 doc\n"
    (tmp_path / "test.svm.gz").write_bytes(gzip.compress(lines))
    assert read_rankings(tmp_path) == [Ranking(10, [11, 12], [1, 0]), Ranking(20, [21], [0])]
    (tmp_path / "test.svm.gz").write_bytes(gzip.compress(lines)[:-12])
    with pytest.raises(InputError, match="gzip file is damaged"):
        read_rankings(tmp_path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\tStar\n", "line 1: an indented entity comes before any seed"),
        ("Sun\n\tStar\nTea\n", "line 3: no indented entities follow"),
        ("1 qid:1 # 1-2 d\n1 qid:1 1:0.5\n", "line 2: expected"),
    ],
)
def test_a_malformed_ranking_is_named(tmp_path, text, message):
    (tmp_path / "related").write_text(text)
    with pytest.raises(InputError, match=message):
        read_rankings(tmp_path / "related")
