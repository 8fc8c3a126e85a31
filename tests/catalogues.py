"""Small invented catalogues, and building them in this process."""

import json

from ruamel.yaml import YAML

from command import ROOT
from stages_in_process import run_stage
from wikined.store.params import read_params

THINGS = """\
id,name,description,aliases,type,url
e-1,Orla Fenwick,Accountant who handles payroll and invoices.,,person,https://intra.example/e-1
e-2,Orla Fenwick,Engineer who maintains the database servers.,,person,
007,DB_PROD_01,The main database server.,,server,
s-2,DB_PROD_02,The standby database server.,,server,
o-1,Coastal Office,Our branch on the coast.,Nice,office,
o-2,Thames Office,Our warehouse by the river.,Reading|RDG,office,
p-1,Quillmere Travel Adapter,A plug for every country.,,product,
p-2,Customer Data Platform,Where customer records are joined.,,product,
p-3,Zentrix++,Our compiler.,,product,
"""


def build(folder, rows=None, name="things.csv", labels=None, **sections):
    """Run a catalogue's stages. `labels` are the records of the set `own`."""
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(rows or (ROOT / "stages/catalogue/empty.csv").read_text())
    params = read_params(ROOT / "stages/catalogue/params.yaml") | {"dump": name}
    params["rank"]["trees"] = 30
    for section, values in sections.items():
        params[section] |= values
    if labels:
        (folder / "own.jsonl").write_text("\n".join(map(json.dumps, labels)))
        params["datasets"]["own"] = "own.jsonl"
    YAML().dump(params, folder / "params.yaml")
    own = ["own"] if labels else []
    run_stage(folder, "catalogue/base")
    run_stage(folder, "catalogue/entries")
    for one in own:
        run_stage(folder, "documents", one)
    run_stage(folder, "catalogue/index")
    for one in own:
        run_stage(folder, "catalogue/tune_base", one)
    return folder / "model"


def labelled(text, *pairs, split="train"):
    """A record whose mentions are the first uses of these words, each with its gold."""
    spans = [[text.index(words), text.index(words) + len(words)] for words, _ in pairs]
    return {"text": text, "spans": spans, "entities": [gold for _, gold in pairs], "split": split}


def ids(linker, text, **options):
    """The words of each link, with its entry's id or else its title."""
    return [(one.text, one.entity_id or one.entity) for one in linker.link(text, **options)]
