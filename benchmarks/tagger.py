"""Link F1 when spaCy's tagger finds the names, and wikined links them.

    python benchmarks/tagger.py SET... --peer SPACY_MODEL --model MODEL

Numbers and dates are left out of the tagger's spans. Of a set with splits, `test` is scored.
"""

import argparse
from pathlib import Path

import spacy

from wikined import Linker
from wikined.datasets.detect import read_dataset
from wikined.datasets.gold import resolve_titles
from wikined.datasets.known_entities import KnownEntities

_NO_NAMES = {"CARDINAL", "DATE", "MONEY", "ORDINAL", "PERCENT", "QUANTITY", "TIME"}


def name_spans(doc: spacy.tokens.Doc) -> list[tuple[int, int]]:
    """Without the "the" and "'s" that spaCy takes in, and the sets leave out."""
    names = (one for one in doc.ents if one.label_ not in _NO_NAMES)
    trimmed = (
        one[int(one[0].lower_ == "the") : len(one) - (one[-1].text in ("'s", "’s"))]
        for one in names
    )
    return [(one.start_char, one.end_char) for one in trimmed if one.text.strip()]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("sets", type=Path, nargs="+")
    parser.add_argument("--peer", required=True, help="the name or folder of en_core_web_sm")
    parser.add_argument("--model", type=Path, required=True)
    options = parser.parse_args()

    nlp, linker = spacy.load(options.peer, enable=["ner"]), Linker(options.model)
    for path in options.sets:
        documents = [one for one in read_dataset(path, lambda _: None) if one.split == "test"]
        right = linked = marked = 0
        for one in resolve_titles(documents, KnownEntities(options.model)):
            gold = {pair for pair in zip(one.spans, one.entities, strict=True) if pair[1]}
            mentions = linker.link(one.text, name_spans(nlp(one.text)))
            links = {((m.start, m.end), m.entity) for m in mentions if m.entity}
            right += len(links & gold)
            linked += len(links)
            marked += len(gold)
        print(f"{path}: link F1 {2 * right / (linked + marked):.1%}")


if __name__ == "__main__":
    main()
