"""Downloads from a local server that is laid out like Wikimedia's."""

import hashlib
import json
import random
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from wikined.store.errors import InputError
from wikined.wiki.download.transfer import download_wiki

CONTENT = random.Random(0).randbytes(300_000)
NAME = "toywiki-20260101-pages-articles.xml.bz2"
EXPORTS = "/other/mediawiki_content_current/toywiki"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.requests.append((self.path, self.headers["Range"], self.headers["User-Agent"]))
        if server.busy or self.path not in server.files:
            self.send_error(server.busy.pop() if server.busy else 404)
            return
        wanted = self.headers["Range"] if server.ranges else None
        body = server.files[self.path][int(wanted[6:-1]) if wanted else 0 :]
        self.send_response(416 if not body else 206 if wanted else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: server.break_after])

    def log_message(self, *_):
        pass


def status(state, name=NAME):
    files = {name: {"sha1": hashlib.sha1(CONTENT).hexdigest()}}
    return json.dumps({"jobs": {"articlesdump": {"status": state, "files": files}}}).encode()


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.requests, server.busy, server.ranges, server.break_after = [], [], True, None
        server.files = {
            "/toywiki/": b'<a href="20260101/"></a><a href="20260120/"></a><a href="latest/"></a>',
            "/toywiki/20260120/dumpstatus.json": status("in-progress"),
            "/toywiki/20260101/dumpstatus.json": status("done"),
            f"/toywiki/20260101/{NAME}": CONTENT,
        }
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def fetched(server, folder):
    return {path.name: path.read_bytes() for path in download_wiki("toywiki", folder, server.url)}


def ranges_asked(server):
    return [wanted for path, wanted, _ in server.requests if path.endswith(".bz2")]


def test_the_newest_complete_dump_is_fetched_once(server, tmp_path):
    server.busy = [429]
    assert fetched(server, tmp_path) == fetched(server, tmp_path) == {NAME: CONTENT}
    assert ranges_asked(server) == [None]
    assert all(agent.startswith("wikined") for _, _, agent in server.requests)


def test_a_newer_content_export_is_preferred(server, tmp_path):
    parts = {f"toywiki-2026-02-01-p{n}p{n}.xml.bz2": bytes([n]) * 9 for n in (1, 2)}
    sums = "".join(f"{hashlib.sha256(data).hexdigest()}  {name}\n" for name, data in parts.items())
    server.files[f"{EXPORTS}/"] = b'<a href="2026-02-01/"></a><a href="2026-03-01/"></a>'
    for name, data in (parts | {"SHA256SUMS": sums.encode()}).items():
        server.files[f"{EXPORTS}/2026-02-01/xml/bzip2/{name}"] = data
    assert fetched(server, tmp_path) == parts


def test_broken_connections_go_on_where_they_stopped(server, tmp_path):
    server.break_after = 131_072
    assert fetched(server, tmp_path) == {NAME: CONTENT}
    assert ranges_asked(server) == [None, "bytes=131072-", "bytes=262144-"]


@pytest.mark.parametrize(
    ("left", "ranges", "asked"),
    [
        (CONTENT[:500], True, ["bytes=500-"]),
        (CONTENT[:500], False, ["bytes=500-"]),
        (CONTENT, True, ["bytes=300000-"]),
        (bytes(500), True, ["bytes=500-", None]),
    ],
    ids=["part", "server without ranges", "all", "damaged part"],
)
def test_what_an_earlier_run_left(left, ranges, asked, server, tmp_path):
    (tmp_path / f".{NAME}.partial").write_bytes(left)
    server.ranges = ranges
    assert fetched(server, tmp_path) == {NAME: CONTENT}
    assert ranges_asked(server) == asked


def test_a_wrong_sum_leaves_no_file(server, tmp_path):
    server.files[f"/toywiki/20260101/{NAME}"] = CONTENT[::-1]
    with pytest.raises(InputError, match="published sha1 sum"):
        fetched(server, tmp_path)
    assert not list(tmp_path.iterdir())


def test_refusals(server, tmp_path):
    with pytest.raises(InputError, match="no dumps of 'nowiki'"):
        download_wiki("nowiki", tmp_path, server.url)
    with pytest.raises(InputError, match="not the name of a wiki"):
        download_wiki("../toywiki", tmp_path, server.url)
    server.files["/toywiki/20260101/dumpstatus.json"] = status("done", f"../{NAME}")
    with pytest.raises(InputError, match="complete"):
        fetched(server, tmp_path)
    server.busy = [403]
    with pytest.raises(InputError, match="403"):
        fetched(server, tmp_path)
