"""Write lib/wikined/wiki/language_data/mediawiki.json from MediaWiki's and Wikimedia's settings.

It needs `php` with mbstring, which runs the settings files of the three folders that it is given.
"""

import json
import re
import subprocess
from argparse import ArgumentParser
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

OUTPUT = Path(__file__).parents[1] / "lib/wikined/wiki/language_data/mediawiki.json"
NAMESPACE_KINDS = {6: "file", 10: "template", 14: "category"}
# Those that editors write in their own language. The English names of the rest are in the code.
MAGIC_WORDS = """redirect disambiguation default if ifeq ifexpr switch expr lc uc lcfirst ucfirst
    formatnum plural defaultsort pagename namespace"""

Settings = dict[str, Any]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("mediawiki", type=Path, help="a release of MediaWiki, with its extensions")
    parser.add_argument("config", type=Path, help="a clone of operations/mediawiki-config")
    parser.add_argument("disambiguator", type=Path, help="a clone of the extension Disambiguator")
    folders = parser.parse_args()
    magic_files = [
        next(folders.mediawiki.glob("extensions*/ParserFunctions/*.magic.php")),
        next(folders.disambiguator.glob("*.magic.php")),
    ]
    php = ["php", Path(__file__).with_suffix(".php"), folders.mediawiki, folders.config]
    settings = json.loads(subprocess.check_output([*php, *magic_files]))
    languages = settings["languages"]
    tables = {
        "sources": sources(folders.mediawiki, folders.config, folders.disambiguator),
        "interwiki": interwiki(settings),
        "languages": {code: language(code, languages) for code in sorted(languages)},
        "wikis": wikis(settings),
    }
    OUTPUT.write_text(with_an_entry_a_line(tables), encoding="utf-8")


def sources(mediawiki: Path, config: Path, disambiguator: Path) -> Settings:
    def commit(clone: Path) -> str:
        git = ["git", "-C", str(clone), "log", "-1", "--format=%h of %as"]
        return subprocess.check_output(git, text=True).strip()

    defines = (mediawiki / "includes/Defines.php").read_text()
    (version,) = re.findall(r"'MW_VERSION', '(.*?)'", defines)
    return {
        "made by": "scripts/language_data.py; do not edit",
        "MediaWiki and ParserFunctions": f"{version}, GPL-2.0-or-later",
        "Wikimedia's operations/mediawiki-config": commit(config),
        "Disambiguator": f"{commit(disambiguator)}, MIT",
        "credit": "the developers of these projects, and the translators of translatewiki.net",
    }


def interwiki(settings: Settings) -> Settings:
    """The prefixes that lead to other sites. Only language codes hide their link."""
    scopes = ("__global", "_wiki", "enwiki", "enwikivoyage")
    keys = (key.partition(":") for key in settings["interwiki"])
    prefixes = {plain(prefix) for scope, _, prefix in keys if scope in scopes}
    editions = {key.removeprefix("_wiki:") for key in settings["interwiki"]} & prefixes
    languages = editions & set(settings["language_codes"])
    return {"languages": sorted(languages), "others": sorted(prefixes - languages)}


def language(code: str, languages: dict[str, Settings]) -> Settings:
    """A language's settings, merged with its fallbacks' as MediaWiki's LocalisationCache does.

    Names that English has are left out of the others, since every wiki understands those.
    """
    fallbacks = (languages[code].get("fallback") or "").replace(",", " ").split()
    chain = [languages[name] for name in (code, *fallbacks, "en") if name in languages]

    def first(setting: str) -> Any:
        return next(member[setting] for member in chain if setting in member)

    english = [] if code == "en" else [languages["en"]]
    return without_empty(
        {
            "trail": first("linkTrail"),
            "prefix": first("linkPrefixCharset") if first("linkPrefixExtension") else [],
            "namespaces": by_kind(set(namespaces(chain)) - set(namespaces(english))),
            "words": grouped(set(magic_words(chain)) - set(magic_words(english))),
        }
    )


def namespaces(chain: list[Settings]) -> Iterator[tuple[str, int]]:
    names: dict[int, str] = {}
    for member in reversed(chain):
        names |= {int(number): name for number, name in items(member.get("namespaceNames"))}
        yield from items(member.get("namespaceAliases"))
    yield from ((name, number) for number, name in names.items())
    for member in chain:
        if "namespaceGenderAliases" in member:
            for number, forms in items(member["namespaceGenderAliases"]):
                yield from ((name, int(number)) for name in forms.values())
            break


def magic_words(chain: list[Settings]) -> Iterator[tuple[str, str]]:
    for member in chain:
        for word in MAGIC_WORDS.split():
            for spelling in dict(items(member.get("magicWords"))).get(word, []):
                if str(spelling) not in ("0", "1"):  # the flag for case comes first
                    yield word, spelling.strip("#＃:：")


def wikis(settings: Settings) -> Settings:
    """What Wikimedia adds for one wiki, such as `eswiki`, or for a family, such as `wikivoyage`."""
    aliases, extra, own, hidden = (
        {name.removeprefix("+"): value for name, value in setting.items()}
        for setting in (
            settings["namespaces"]["wgNamespaceAliases"],
            settings["namespaces"]["wgExtraNamespaces"],
            settings["own_prefixes"],
            settings["hidden_prefixes"],
        )
    )
    table = {}
    for wiki in sorted({*aliases, *extra, *own, *hidden} - {"default"}):
        added = [(name, int(number)) for number, name in items(extra.get(wiki))]
        table[wiki] = without_empty(
            {
                "namespaces": by_kind([*items(aliases.get(wiki)), *added]),
                "own_prefixes": [prefix for prefix in own.get(wiki, []) if "$" not in prefix],
                "hidden_prefixes": hidden.get(wiki),
            }
        )
    return without_empty(table)


def items(array: Settings | list[Any] | None) -> list[tuple[Any, Any]]:
    """The pairs of a PHP array, which JSON makes a list if its keys count up from 0."""
    return list(array.items() if isinstance(array, dict) else enumerate(array or []))


def by_kind(names: Iterable[tuple[str, int]]) -> Settings:
    usable = ((name, number) for name, number in names if number and name and "$" not in name)
    return grouped((NAMESPACE_KINDS.get(number, "other"), plain(name)) for name, number in usable)


def grouped(pairs: Iterable[tuple[str, str]]) -> Settings:
    groups: Settings = {}
    for key, value in sorted(set(pairs)):
        groups.setdefault(key, []).append(value)
    return groups


def plain(name: str) -> str:
    return name.replace("_", " ").lower()


def without_empty(table: Settings) -> Settings:
    return {key: value for key, value in table.items() if value}


def with_an_entry_a_line(tables: dict[str, Settings]) -> str:
    def compact(value: object) -> str:
        return json.dumps(value, ensure_ascii=False, separators=(",", ":"))

    def lines(table: Settings) -> str:
        return ",\n".join(f"{compact(key)}:{compact(value)}" for key, value in table.items())

    return (
        "{\n" + ",\n".join(f'"{name}":{{\n{lines(t)}\n}}' for name, t in tables.items()) + "\n}\n"
    )


if __name__ == "__main__":
    main()
