"""Score the saved linker on the dev and test splits of one labelled set."""

import sys
from pathlib import Path

from wikined.evaluation.labelled import link_labelled, marked_mentions
from wikined.evaluation.outcomes import write_predictions
from wikined.evaluation.plots import write_calibration, write_error_counts
from wikined.evaluation.scores import score
from wikined.learning.stored_documents import read_documents
from wikined.store.atomic import write_json
from wikined.store.errors import short_errors


def main() -> None:
    name = sys.argv[1]
    documents = read_documents(Path(f"artifacts/documents/{name}.parquet"), "dev", "test")
    mentions = marked_mentions(documents)
    how = f"raw text is scored with --mentions {mentions}"
    print(f"{name}: {how if documents else 'no dev or test split, so nothing is scored'}")
    outcomes = {}
    for split in ("dev", "test"):
        if chosen := [document for document in documents if document.split == split]:
            outcomes[split] = link_labelled(Path("model"), chosen, name, mentions)

    write_json(Path(f"metrics/{name}.json"), {split: score(one) for split, one in outcomes.items()})
    every = [outcome for one in outcomes.values() for outcome in one]
    write_predictions(Path(f"artifacts/predictions/{name}.parquet"), every)
    predictions = [prediction for outcome in every for prediction in outcome.predictions]
    write_calibration(Path(f"plots/calibration/{name}.csv"), predictions)
    write_error_counts(Path(f"plots/errors/{name}.csv"), predictions)


if __name__ == "__main__":
    with short_errors():
        main()
