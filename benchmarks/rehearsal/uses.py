"""What a user does with the finished model: pack it, serve it, and link with it."""

import json
import re
import subprocess
import sys
import time
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

import psutil
from timing import measure

from rehearsal.meter import disk_use
from rehearsal.watched_build import ENVIRONMENT, WIKINED
from wikined.store.atomic import remove

TEXT = (
    "After World War II, the United States and France sent envoys to London. "
    "The New York Times wrote that Churchill had met them beside the Thames."
)
_HOST = "127.0.0.1"


def pack(model: Path, packed: Path) -> dict[str, Any]:
    remove(packed)
    cost = measure([*WIKINED, "pack", "--model", str(model), str(packed)], packed.parent)
    return {"seconds": cost.seconds, "megabytes": cost.megabytes, "disk": disk_use(packed)}


def serve(model: Path) -> dict[str, Any]:
    """Start a server on a free port, and send it the same request twice."""
    command = [*WIKINED, "serve", "--model", str(model), "--host", _HOST, "--port", "0"]
    started = time.monotonic()
    with subprocess.Popen(command, env=ENVIRONMENT, stderr=subprocess.PIPE, text=True) as server:
        try:
            port = _announced_port(server)
            figures = {"seconds_to_start": time.monotonic() - started}
            for request in ("first", "second"):
                started = time.monotonic()
                mentions = _post(port)
                figures[f"seconds_for_{request}_request"] = time.monotonic() - started
            next(line for line in server.stderr if "worker processes are ready" in line)
            root = psutil.Process(server.pid)
            memory = [process.memory_info() for process in (root, *root.children(recursive=True))]
        finally:
            server.terminate()
    private = sum(process.rss - process.shared for process in memory)
    return figures | {"private": private, "links": _links(mentions)}


def link(model: Path) -> dict[str, Any]:
    text, out = model.with_name("text.txt"), model.with_name("links.jsonl")
    text.write_text(TEXT)
    remove(out)
    command = [*WIKINED, "link", "--model", str(model), str(text), "--out", str(out)]
    cost = measure(command, model.parent)
    links = _links(json.loads(out.read_bytes())["mentions"])
    return {"seconds": cost.seconds, "megabytes": cost.megabytes, "links": links}


def _announced_port(server: subprocess.Popen[str]) -> int:
    for line in server.stderr:
        print(line, end="", flush=True)
        if address := re.search(rf"http://{re.escape(_HOST)}:(\d+)/", line):
            return int(address[1])
    sys.exit("the server did not start")


def _post(port: int) -> list[dict[str, Any]]:
    with closing(HTTPConnection(_HOST, port, timeout=300)) as connection:
        body = json.dumps({"text": TEXT})
        connection.request("POST", "/link", body, {"Content-Type": "application/json"})
        answer = connection.getresponse()
        if answer.status != 200:
            sys.exit(f"the server answered {answer.status}: {answer.read().decode()}")
        return json.load(answer)["mentions"]


def _links(mentions: list[dict[str, Any]]) -> dict[str, str]:
    if not mentions:
        sys.exit(f"nothing was linked in: {TEXT}")
    return {mention["text"]: mention["entity"] for mention in mentions}
