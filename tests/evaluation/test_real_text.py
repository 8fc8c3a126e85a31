"""A floor for the linker on real text: the held-out pages of the Veps Wikipedia."""

import json

from stages_in_process import build_model, run_stage


def test_the_linker_keeps_its_accuracy_on_a_real_wiki(outside_data, tmp_path):
    dump = tmp_path / "vepwiki.xml.bz2"
    dump.symlink_to(outside_data / "dumps/vepwiki-articles.xml.bz2")
    build_model(dump, {"embed": {"dim": 50, "epochs": 2}, "rank": {"trees": 100}})
    run_stage(tmp_path, "evaluate", "wikipedia")
    scores = json.loads((tmp_path / "metrics/wikipedia.json").read_text())["dev"]
    assert scores["mentions"] > 800
    # Measured, with the prior in brackets: F1 0.541 (0.538), precision 0.496 (0.493), and 0.957
    # (0.914) of the ambiguous mentions. Editors link few mentions, so precision reads low.
    assert scores["raw_f1"] >= max(0.52, scores["prior_raw_f1"] - 0.005)
    assert scores["raw_precision"] >= 0.47
    assert scores["ambiguous"] > scores["prior_ambiguous"]
