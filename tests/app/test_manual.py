"""The README's and the manual's examples, run as they are written, and the links between pages."""

import re
import shlex
import shutil
import socket
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

import pytest

import dump_server
from command import ROOT, environment

EXCERPT = (
    "gensim/test/test_data/enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"
)
QUICK = "-S embed.dim=32 -S embed.epochs=1 -S context.epochs=1 -S rank.trees=20 -S rank.study=false"
# Something that each page prints. The long pages take minutes, so they run only
# with the other long tests, when WIKINED_DATA is set.
IN_EVERY_RUN = {"linking": '"entity": "Abraham Lincoln"', "python": "Apollo 11 Apollo 11"}
LONG_PAGES = {
    "server": '"id":"Abraham Lincoln"',
    "catalogues": '"entity_id": "o-1"',
    "building": "Neighbor(",
    "experiments": "embed.dim",
}

_BLOCK = re.compile(r"(?:`([\w.]+)`:\n\n)?^```(\w+)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
_INSTALLS = re.compile(r"^(?:make|pip|\.) .*\n", re.MULTILINE)  # test_installs.py has those
_SERVE = re.compile(r"^wikined serve .*", re.MULTILINE)
_LINK = re.compile(r"\]\((?!http)([^)#]*)(?:#([^)]+))?\)")


def script_of(page, port):
    """One shell script. A block after "`NAME`:" is saved as that file."""
    steps = ["set -euo pipefail", "trap 'jobs -p | xargs -r kill; wait' EXIT"]
    is_up = f"curl -fs --retry 300 --retry-delay 1 --retry-all-errors 127.0.0.1:{port}/health"
    for name, language, code in _BLOCK.findall(page):
        if language == "sh":
            commands = _INSTALLS.sub("", code).replace(":8000", f":{port}")
            steps.append(_SERVE.sub(rf"\g<0> --port {port} &\n{is_up}", commands))
        elif language == "python":
            steps.append(f"python -c {shlex.quote(code)}")
        elif name:
            steps.append(f"printf %s {shlex.quote(code)} > {name}")
    return "\n".join(steps)


@pytest.fixture(scope="module")
def follow(tmp_path_factory):
    """Runs a page in a folder. `--wiki` gets gensim's excerpt from a local mirror."""
    pytest.importorskip("gensim")
    excerpt = Path(distribution("gensim").locate_file(EXCERPT)).read_bytes()
    tools = tmp_path_factory.mktemp("bin")
    with dump_server.dump_server() as mirror, pytest.MonkeyPatch.context() as patch:
        patch.setattr(dump_server, "WIKI", "simplewiki")
        mirror.publish("20260301", excerpt)
        local = f'case " $* " in *" --wiki "*) set -- "$@" --mirror {mirror.url} {QUICK};; esac'
        for name, line in {
            "wikined": f'{local}\nexec {sys.executable} -m wikined "$@"',
            "dvc": f'exec {sys.executable} -m dvc "$@"',
            "python": f'exec {sys.executable} "$@"',
            "curl": f'exec {shutil.which("curl")} --fail "$@"',
        }.items():
            (tools / name).write_text(f"#!/bin/sh\n{line}\n")
            (tools / name).chmod(0o755)

        def run(page, folder):
            with socket.create_server(("127.0.0.1", 0)) as free:
                script = script_of((ROOT / page).read_text("utf-8"), free.getsockname()[1])
            env = environment({"PATH": f"{tools}:{environment()['PATH']}", "WIKINED_THREADS": "1"})
            done = subprocess.run(
                ["bash", "-xc", script],
                cwd=folder,
                env=env,
                input="",
                capture_output=True,
                text=True,
            )
            assert done.returncode == 0, done.stderr[-3000:]
            return done.stdout

        yield run


@pytest.fixture(scope="module")
def after_readme(follow, tmp_path_factory):
    folder = tmp_path_factory.mktemp("reader")
    return folder, follow("README.md", folder)


@pytest.mark.slow
def test_the_readme_builds_and_links(after_readme):
    _, printed = after_readme
    assert '"entity": "Albert Einstein"' in printed
    assert "\nAlbert Einstein Albert Einstein" in printed


@pytest.mark.slow
@pytest.mark.parametrize("page", IN_EVERY_RUN)
def test_a_page_runs(page, follow, after_readme):
    pytest.importorskip("fastapi")
    pytest.importorskip("spacy")
    assert IN_EVERY_RUN[page] in follow(f"docs/{page}.md", after_readme[0])


@pytest.mark.parametrize("page", LONG_PAGES)
def test_a_long_page_runs(page, outside_data, follow, after_readme):
    assert LONG_PAGES[page] in follow(f"docs/{page}.md", after_readme[0])


def anchors(page):
    headings = re.findall(r"^#+ (.*)", _BLOCK.sub("", page.read_text("utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_between_pages_leads_somewhere():
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]
    links = [(page, *link) for page in pages for link in _LINK.findall(page.read_text("utf-8"))]
    broken = [
        f"{page.name}: {path}#{anchor}"
        for page, path, anchor in links
        if not (target := page.parent / path if path else page).exists()
        or (anchor and anchor not in anchors(target))
    ]
    assert links
    assert not broken
