"""The titles and own pages that the `vocab` stage hands to `embed`."""

import numpy as np
from small_kb import build_kb, page, page_roles

from wikined.kb.corpus import Corpus, EntityText
from wikined.kb.entities import EntityTable
from wikined.kb.vocabulary import Vocabulary


def test_each_entity_has_its_known_title_words_and_its_page_unless_that_is_held_out(tmp_path):
    pages = [page(f"Élm Zz{n} (Tree)", f"w{n} is an élm, a [[Zzz|tree]].") for n in range(20)]
    model = build_kb(tmp_path, pages, shards=3)
    word, entities = Vocabulary(model).word, EntityTable(model)
    corpus, text = (kind.open(tmp_path / "artifacts/corpus") for kind in (Corpus, EntityText))

    titles = [list(map(word, ids)) for ids in np.split(text.title_words, text.title_offsets[1:-1])]
    assert titles == [["élm", "tree"]] * 20 + [[]]
    assert text.pages[entities.find("Zzz")] == -1
    first_words = [
        word(corpus.tokens[corpus.page_offsets[own]]) if own >= 0 else None
        for own in text.pages[:20]
    ]
    roles = page_roles(tmp_path)
    assert first_words == [f"w{n}" if role == "kb" else None for n, role in enumerate(roles)]
    assert None in first_words
