"""The host names under which the server answers."""

import pytest

from wikined import InputError
from wikined.app.server.hosts import AllowedHosts

LOCAL = ["localhost", "LocalHost.:8000", "ned.localhost", "127.0.0.1:8000", "[::1]:8000", None]
FOREIGN = ["other.example", "localhost.other.example", "127.0.0.1.other.example:8000", "[::1"]


@pytest.mark.parametrize("address", ["127.0.0.1", "::1"])
def test_a_loopback_server_answers_only_under_local_names(address):
    hosts = AllowedHosts("Desk", address)
    assert all(map(hosts.admits, [*LOCAL, "desk:8000"]))
    assert not any(map(hosts.admits, FOREIGN))


@pytest.mark.parametrize("name", ["ned.example", "https://NED.example:8443/", "*.example"])
def test_a_name_is_taken_as_people_write_it(name):
    hosts = AllowedHosts("127.0.0.1", "127.0.0.1", [name])
    assert hosts.admits("ned.example:443") and not hosts.admits("ned.example.test")


def test_an_open_server_answers_under_any_name_unless_given_some():
    assert AllowedHosts("0.0.0.0", "0.0.0.0").admits("other.example")
    named = AllowedHosts("0.0.0.0", "0.0.0.0", ["ned.example"])
    assert all(map(named.admits, [*LOCAL, "ned.example"]))
    assert not any(map(named.admits, FOREIGN))


def test_what_is_no_name_is_refused():
    with pytest.raises(InputError, match="takes a name"):
        AllowedHosts("127.0.0.1", "127.0.0.1", [":8000"])
