"""What each group of features adds on one data set (Table 4)."""

import sys
from pathlib import Path

from wikined.evaluation.feature_study import Study, study_features
from wikined.learning.examples import read_examples
from wikined.learning.feature_table import read_features
from wikined.learning.rank_params import WikiRankParams
from wikined.store.atomic import write_json
from wikined.store.errors import short_errors


def study(name: str, params: WikiRankParams) -> Study:
    table = read_features(Path(f"artifacts/features/{name}.parquet"))
    if not len(table.rows):
        return {}
    examples = read_examples(Path(f"artifacts/examples/{name}.parquet"))
    return study_features(Path("model"), name, examples, table, params)


def main(name: str) -> None:
    params = WikiRankParams.load()
    write_json(Path(f"metrics/study/{name}.json"), study(name, params) if params.study else {})


if __name__ == "__main__":
    with short_errors():
        main(sys.argv[1])
