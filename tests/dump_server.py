"""A server on loopback with the layout of dumps.wikimedia.org."""

import gzip
import hashlib
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

WIKI = "toywiki"
EXPORTS = f"/other/mediawiki_content_current/{WIKI}"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, agent = self.server, self.headers["User-Agent"]
        server.requests.append((self.path, self.headers["Range"], agent))
        content = server.content(self.path)
        if server.errors or content is None or (server.needs_contact and "@" not in agent):
            status = server.errors.pop() if server.errors else 404 if content is None else 403
            self.answer(status, b"", server.error_headers)
            return
        wanted = self.headers["Range"] if server.ranges else None
        body = content[int(wanted[6:-1]) if wanted else 0 :]
        self.answer(416 if not body else 206 if wanted else 200, body, {})

    do_HEAD = do_GET

    def answer(self, status, body, headers):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command == "GET":
            is_dump = self.path.endswith(".bz2")
            self.wfile.write(body[: self.server.break_after] if is_dump else body)
            if is_dump and len(body) > (self.server.break_after or len(body)):
                self.server.errors += self.server.errors_after_break

    def log_message(self, *_):
        pass


class DumpServer(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files, self.requests, self.errors, self.error_headers = {}, [], [], {}
        self.ranges, self.needs_contact = True, False
        self.break_after, self.errors_after_break = None, []

    def content(self, path):
        """A file, or the index of a folder."""
        below = {name[len(path) :].split("/")[0] for name in self.files if name.startswith(path)}
        if path.endswith("/") and below:
            links = (f'<a href="{name}/">{name}/</a>' for name in ["..", *sorted(below), "latest"])
            return "\n".join(links).encode()
        return self.files.get(path)

    def publish(self, date, pages, page_props="(1,'other','',NULL)", status="done"):
        """A classic dump."""
        table = f"INSERT INTO `page_props` VALUES {page_props};\n-- Dump completed on {date}\n"
        jobs = {
            "pagepropstable": self._job(
                date, "page_props.sql.gz", gzip.compress(table.encode()), "done"
            ),
            "articlesdump": self._job(date, "pages-articles.xml.bz2", pages, status),
            "metahistory7zdump": {"status": "waiting", "updated": ""},
        }
        self.files[f"/{WIKI}/{date}/dumpstatus.json"] = json.dumps(
            {"jobs": jobs, "version": "0.8"}
        ).encode()

    def _job(self, date, kind, content, status):
        name = f"{WIKI}-{date}-{kind}"
        url = f"/{WIKI}/{date}/{name}"
        self.files[url] = content
        facts = {"size": len(content), "url": url, "sha1": hashlib.sha1(content).hexdigest()}
        return {"status": status, "files": {name: facts}}

    def export(self, date, parts):
        """A content export."""
        named = {f"{WIKI}-{date}-p{n}p{n}.xml.bz2": part for n, part in enumerate(parts, start=1)}
        sums = "".join(f"{hashlib.sha256(d).hexdigest()}  {name}\n" for name, d in named.items())
        for name, content in (named | {"SHA256SUMS": sums.encode()}).items():
            self.files[f"{EXPORTS}/{date}/xml/bzip2/{name}"] = content

    def ranges_asked(self):
        return [wanted for path, wanted, _ in self.requests if path.endswith(".bz2")]


@contextmanager
def dump_server():
    with DumpServer() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.shutdown()
