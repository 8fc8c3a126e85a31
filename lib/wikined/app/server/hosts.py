"""The host names under which the server answers.

Any web page can point its own name at 127.0.0.1, and then read a local server through its visitor's
browser (DNS rebinding). Only the Host header tells such a request from the user's.
"""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from ipaddress import ip_address
from urllib.parse import urlsplit

from wikined.store.errors import InputError

_LOCAL_NAMES = ("localhost", "*.localhost")


class AllowedHosts:
    """For a server that was told to listen on `host`, and got the IP address `address`.

    One that is open to a network cannot know its names there, so it takes any unless some are
    `named`.
    """

    def __init__(self, host: str, address: str, named: Sequence[str] = ()) -> None:
        if unreadable := [name for name in named if not _host_name(name)]:
            raise InputError(f"--allow-host takes a name like example.org, not {unreadable[0]!r}")
        self._patterns = [*_LOCAL_NAMES, host.lower(), *map(_host_name, named)]
        if not named and not ip_address(address).is_loopback:
            self._patterns = ["*"]

    def admits(self, header: str | None) -> bool:
        """Whether to answer a request with this Host header. A browser always sends one."""
        if not header:
            return True
        name = _host_name(header)
        return _is_address(name) or any(fnmatchcase(name, pattern) for pattern in self._patterns)


def _host_name(written: str) -> str:
    """`example.org` for `Example.org:8000` or `https://example.org/`, and "" for nonsense."""
    try:
        name = urlsplit(written if "://" in written else f"//{written}").hostname or ""
        return name.removesuffix(".").encode("idna").decode()
    except ValueError:
        return ""


def _is_address(name: str) -> bool:
    """No page can point an IP address at another machine."""
    try:
        ip_address(name)
    except ValueError:
        return False
    return True
