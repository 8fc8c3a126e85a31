"""Damage that keeps a file's size gives answers or InputError, and verifying always finds it.

The frozen models are small enough to be verified on opening. Here they pass for large ones, which
are mapped unread.
"""

import json
import shutil
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest

from command import wikined
from released.answers import LISTED, TEXTS
from wikined import Embeddings, Entity, InputError, Linker
from wikined.kb.dictionary import Dictionary
from wikined.kb.entities import EntityTable
from wikined.kb.stored import Strings
from wikined.linking.ranking.forest import Forest
from wikined.store import parts
from wikined.store.damage import verify_model
from wikined.store.parts import copy_part, open_part, write_part

FROZEN = Path(__file__).parent / "v1"
TEXT = " ".join(TEXTS[-4:]).replace("[", "").replace("]", "")
HEADER = 128  # bytes of a .npy file

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")  # damaged numbers overflow


@pytest.fixture
def model(request, tmp_path, monkeypatch):
    monkeypatch.setattr(parts, "_VERIFIED_BYTES", -1)
    return shutil.copytree(FROZEN / getattr(request, "param", "extended"), tmp_path / "model")


def damages(path, random):
    """Yield a name and other bytes of the same length, for each kind of damage."""
    sound = path.read_bytes()
    size, start = len(sound), HEADER if path.suffix == ".npy" else 0
    middle = (start + size) // 2

    def flipped(places):
        data = np.frombuffer(sound, np.uint8).copy()
        data[places] ^= (1 << random.integers(8, size=len(places))).astype(np.uint8)
        return data.tobytes()

    yield "second half zeroed", sound[:middle] + bytes(size - middle)
    if start:
        yield "header", flipped(random.integers(sound.index(b"}"), size=1))
        yield "first half zeroed", sound[:start] + bytes(middle - start) + sound[middle:]
        yield "many flips", flipped(start + np.flatnonzero(random.random(size - start) < 0.03))
        yield "noise", sound[:start] + random.bytes(size - start)
    else:
        for place in random.choice([at for at in range(size) if sound[at] > 32], 8):
            yield f"byte {place}", flipped([place])


@contextmanager
def holding(path, data):
    sound = path.read_bytes()
    path.write_bytes(data)
    try:
        yield
    finally:
        path.write_bytes(sound)


def use(model):
    """Ask what reads every file. Each question may be refused, and each answer must be JSON."""
    questions = []
    with suppress(InputError):
        linker = Linker(model)
        questions += [
            lambda: linker.link(TEXT, threshold=0),
            lambda: linker.link(TEXT, [(0, 11)], candidates=[LISTED]),
            lambda: [linker.explain("Mercury and Curi have an acid.", (0, 7), [(12, 16)])],
        ]
    with suppress(InputError):
        embeddings = Embeddings(model)
        questions += [
            lambda: embeddings.nearest_words(Entity("venus")),
            lambda: embeddings.nearest_entities("guitar"),
            lambda: embeddings.nearest_entities(Entity("Jaguar Carz")),
        ]
    for question in questions:
        with suppress(InputError):
            json.dumps([asdict(answer) for answer in question()], allow_nan=False)


def assert_survives_damage(model, path, random):
    for kind, data in damages(path, random):
        if data != path.read_bytes():
            print(path, kind)  # the last line names the case that failed
            with holding(path, data):
                use(model)
                with pytest.raises(InputError):
                    verify_model(model)


@pytest.mark.parametrize(
    ("model", "pattern"),
    [
        ("extended", "**/*.*"),
        ("paper", "wikidata/*"),
        ("paper", "vectors/*"),
        ("paper", "words/*.*"),
    ],
    indirect=["model"],
)
def test_no_damage_to_any_file_crashes_or_passes_verification(model, pattern):
    verify_model(model)
    paths, random = sorted(model.glob(pattern)), np.random.default_rng(0)
    assert paths
    for path in paths:
        assert_survives_damage(model, path, random)


def test_info_and_link_name_the_damage_in_one_line(model):
    path = model / "rankers/wikipedia/step_one/split_offsets.npy"
    path.write_bytes(path.read_bytes()[:-2] + b"\x40\0")
    for command in ("info", "link"):
        result = wikined(command, "--model", model, input="Venus", check=False)
        [line] = result.stderr.splitlines()
        assert result.returncode == 1 and "rankers/wikipedia is damaged" in line


@pytest.mark.parametrize(
    ("part", "reader"), [("entities", EntityTable), ("dictionary", Dictionary)]
)
def test_unknown_name_forms_are_refused(model, part, reader):
    facts = open_part(model, part).facts | {"name_forms": 99}
    with write_part(model, part, facts=facts) as folder:
        ignore = shutil.ignore_patterns("part.json")
        shutil.copytree(model / part, folder, ignore=ignore, dirs_exist_ok=True)
    with pytest.raises(InputError, match=r"version 99 of the name forms.*upgrade wikined"):
        reader(model)


def test_info_refuses_a_ranker_that_link_would_refuse(model):
    ranker = open_part(model, "rankers/wikipedia")
    ranker.facts["feature_set"] = "future"
    copy_part(ranker, model, "rankers/wikipedia")
    assert "future" in wikined("info", "--model", model, check=False).stderr


# A read beyond an array seldom crashes a small model, so each check is also tried by itself.


def change(path, place, value):
    array = np.load(path)
    array[place] = value
    np.save(path, array)


@pytest.mark.parametrize(
    ("file", "place", "value"),
    [("split_offsets", 1, 2**40), ("splits", 0, (10**6, 0, 0)), ("splits", 0, (-1, 0, 0))],
)
def test_trees_that_point_outside_their_arrays_are_refused(model, file, place, value):
    change(model / f"rankers/wikipedia/step_one/{file}.npy", place, value)
    with pytest.raises(InputError, match="step_one is damaged"):
        Forest.open(model / "rankers/wikipedia/step_one")


@pytest.mark.parametrize(
    ("file", "value", "cause"),
    [
        ("dictionary/phrases/buckets.npy", 2**31, "a bucket lies outside"),
        ("graph/out_offsets.npy", 2**40, "a range lies outside"),
        ("entities/titles/offsets.npy", 2**40, "cannot run from byte"),
    ],
)
def test_a_stored_position_is_checked_before_it_is_used(model, file, value, cause):
    change(model / file, slice(None), value)
    with pytest.raises(InputError, match=r"is damaged.*wikined info") as refusal:
        Linker(model).link(TEXT)
    assert cause in str(refusal.value.__cause__)


def test_a_zeroed_stretch_of_keys_is_not_taken_for_one_name(model):
    change(model / "dictionary/loose/keys.npy", slice(200), 0)
    with pytest.raises(ValueError, match="not sorted"):
        Dictionary(model).loose.lookup("?")
    with pytest.raises(ValueError, match="not sorted"):
        Dictionary(model).loose.senses(["?"])


@pytest.mark.parametrize("links", ["in", "out"])
def test_no_kernel_gets_a_range_beyond_the_links(model, links):
    change(model / f"graph/{links}_offsets.npy", slice(1, None), 2**40)
    with pytest.raises(InputError, match="damaged"):
        Linker(model).link("Mercury and Venus")


def test_a_string_too_long_to_be_read_is_not_written(tmp_path):
    with pytest.raises(InputError, match="begins 'aaaa"):
        Strings.save(tmp_path / "titles", np.full(2**21, 97, np.uint8), np.array([0, 1, 2**21]))
