"""How long a short request takes while the server works on the worst request of each kind.

    python benchmarks/stalls.py MODEL

It starts a server on the loopback address, and hangs up on each long request after some seconds.
"""

import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
from timing import ROOT, hardware, seconds

sys.path.insert(0, str(ROOT / "tests"))
sys.path.insert(0, str(ROOT / "tests/server"))
from serving import serving

from wikined.datasets.nif import NIF

_SECONDS_FOR_EACH = 6
_SENTENCE = "Aristotle studied in Athens under Plato, long before Albert Einstein. "
_PROSE = _SENTENCE * 70_000


def _nif(text: str) -> str:
    return f'<urn:a> a <{NIF}Context>; <{NIF}isString> """{text}""" .'


WORST = {
    "5 MB of prose": ("/link", json.dumps({"text": _PROSE})),
    "combining marks": (
        "/link",
        json.dumps({"text": "a" + "\u0301\u0316" * 1_200_000}, ensure_ascii=False),
    ),
    "long spans": ("/link", json.dumps({"text": _PROSE[:100_000], "spans": [[0, 99_999]] * 50})),
    "many spans": ("/link", json.dumps({"text": _SENTENCE, "spans": [[21, 27]] * 200_000})),
    "a batch": ("/link/batch", json.dumps({"documents": [{"text": _SENTENCE * 6}] * 10_000})),
    "an explanation": ("/explain", json.dumps({"text": _PROSE, "span": [0, 9]})),
    "NIF prose": ("/nif", _nif(_PROSE)),
    "NIF line breaks": ("/nif", _nif("a\n" * 2_400_000)),
}


def send(address: str, route: str, body: str) -> None:
    headers = {"Content-Type": "text/turtle" if route == "/nif" else "application/json"}
    client = httpx.Client(timeout=_SECONDS_FOR_EACH, trust_env=False)
    with client, suppress(httpx.TimeoutException):
        client.post(address + route, content=body, headers=headers).raise_for_status()


def main() -> None:
    print(hardware(), flush=True)
    with serving(sys.argv[1]) as server, ThreadPoolExecutor(2) as threads:

        def ask() -> None:
            server.client.post("/link", json={"text": _SENTENCE}).raise_for_status()

        ask()
        for kind, request in WORST.items():
            running, waits = [threads.submit(send, server.url, *request) for _ in range(2)], []
            while not all(one.done() for one in running):
                waits.append(seconds(ask))
                time.sleep(0.05)
            for one in running:
                one.result()
            print(f"{kind:18} slowest of {len(waits)} short requests: {max(waits):.2f} s")


if __name__ == "__main__":
    main()
