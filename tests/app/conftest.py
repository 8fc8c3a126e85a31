import pytest

from wikined.app import cli
from wikined.app.workers import _opened


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Run a command in this process, which is quicker. Gives its output and its messages."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        parsed = cli._parser().parse_args(list(map(str, arguments)))
        module, function = parsed.handler.split(":")
        _opened.cache_clear()
        capsys.readouterr()
        getattr(cli.import_module(f"wikined.app.{module}"), function)(parsed)
        return capsys.readouterr()

    return run
