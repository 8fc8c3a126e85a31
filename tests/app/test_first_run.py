"""What `make run`, `wikined build` and `wikined evaluate` say to a person."""

import json
import re
import subprocess
from argparse import Namespace
from pathlib import Path

import pytest

from toy_wiki import SENSES, sentence_about
from wikined import InputError
from wikined.app import first_run
from wikined.app.evaluate import evaluate
from wikined.app.project.outcome import after_success
from wikined.kb.entities import EntityTable
from wikined.store.params import read_params

FAILING_PIPELINE = """
stages:
  fine:
    cmd: printf 'chat%s' ter | tee made
    outs: [made]
  faulty:
    cmd: printf 'the %s\\n' cause >&2; false
    deps: [made]
"""


def test_a_failed_first_run_shows_its_cause_and_no_other_stage(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    subprocess.run(["git", "init", "--quiet"], check=True)
    Path(".dvc/tmp").mkdir(parents=True)
    Path("params.yaml").write_text("dump: none\n")
    Path("dvc.yaml").write_text(FAILING_PIPELINE)
    with pytest.raises(InputError, match="the build failed"):
        first_run.build_quietly()
    shown = "".join(capfd.readouterr())
    assert "the cause" in shown
    assert "chatter" not in shown
    assert "chatter" in Path(".dvc/tmp/make-run.log").read_text()


def test_only_the_default_excerpt_is_called_a_toy(toy_model, tmp_path):
    (tmp_path / "model").symlink_to(toy_model)
    (tmp_path / "params.yaml").write_text("dump: mine.xml\n")
    said = after_success(tmp_path, None)
    assert f"{len(EntityTable(toy_model)):,} entities from" in said
    assert "a toy" not in said

    default = read_params(Path(__file__).parents[2] / "params.yaml")["dump"]
    (tmp_path / "params.yaml").write_text(f"dump: {default}\n")
    assert "a toy" in after_success(tmp_path, None)


def test_a_catalogue_s_build_counts_its_rows(things_model):
    assert "It knows 9 catalogue rows." in after_success(things_model.parent, None)


@pytest.fixture
def evaluated(toy_model, tmp_path, capsys):
    def output(senses, **options):
        documents = [
            {"text": sentence_about("Mercury", topic), "spans": [[0, 7]], "entities": [title]}
            for topic, title in senses
        ]
        (tmp_path / "set.jsonl").write_text("\n".join(map(json.dumps, documents)))
        defaults = dict.fromkeys(["split", "threshold", "corrections", "precision", "json"])
        defaults |= {"ranker": "wikipedia", "mentions": "all"}
        evaluate(Namespace(model=toy_model, path=tmp_path / "set.jsonl", **defaults | options))
        return capsys.readouterr().out

    return output


def test_evaluate_puts_the_prior_beside_each_figure(evaluated):
    shown = evaluated([*SENSES["Mercury"].items(), ("sky", "Venus")], threshold=0, precision=0.5)
    assert re.search(r"best candidate is right +66\.7% +33\.3%\n", shown)
    assert re.search(r"\(precision\) +66\.7% +33\.3%\n", shown)
    assert "A link needs a confidence of 0." in shown
    assert re.search(r"spans given, use --threshold [\d.]+, which has a recall of 66\.7%", shown)


def test_evaluate_says_what_it_cannot_tell(evaluated):
    assert "no threshold reaches it" in evaluated([("sky", "Venus")], precision=0.9)
    shown = evaluated([("sky", None)], precision=0.9)
    assert "no link can be judged" in shown
    assert "prior" not in shown
