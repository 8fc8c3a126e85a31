"""The words of common inline templates.

Real expansion needs the wiki's template pages and Lua, and can run without end.
"""

import re
from collections.abc import Callable

from wikined.wiki.markup.markers import protect

# Named arguments, and unnamed ones under "1", "2" and so on.
Arguments = dict[str, str]
Renderer = Callable[[Arguments], str]

_RANGE_WORDS = ("-", "–", "to", "and", "or", "by", "x", "×", "+/-", "to(-)", "and(-)")
_NUMBER = re.compile(r"([-+−]?)([1-9][0-9]{0,30})(\.[0-9]+)?")


def renderer(name: str) -> Renderer | None:
    """What writes the words of a template, given its lower-case name, if it has any."""
    return _first if name.startswith("lang-") else _RENDERERS.get(name)


def format_number(number: str, language: str) -> str:
    """The parser function `formatnum`. Outside English the digits stay as they are."""
    match = _NUMBER.fullmatch(number)
    if match is None or language != "en":
        return number
    return f"{match[1]}{int(match[2]):,}{match[3] or ''}"


def _unnamed(arguments: Arguments) -> list[str]:
    values = (arguments.get(str(number)) for number in range(1, len(arguments) + 1))
    return [value for value in values if value]


def _first(arguments: Arguments) -> str:
    return arguments.get("1") or arguments.get("text", "")


def _last(arguments: Arguments) -> str:
    return arguments.get("text") or "".join(_unnamed(arguments)[-1:])


def _joined(separator: str) -> Renderer:
    return lambda arguments: separator.join(_unnamed(arguments))


def _fixed(text: str) -> Renderer:
    return lambda _: text


def _quotation(arguments: Arguments) -> str:
    return f"\n{arguments.get('quote') or _first(arguments)}\n"


def _measure(arguments: Arguments) -> str:
    """The quantity as given, without its conversion."""
    values = _unnamed(arguments)
    unit = 1
    while unit < len(values) and values[unit] in _RANGE_WORDS:
        unit += 2
    return " ".join(values[: unit + 1]).replace("(-)", "")


def _link(titles: tuple[str, ...], labels: tuple[str, ...]) -> Renderer:
    """A link to a page that so far only another language has, by the arguments that name it."""

    def render(arguments: Arguments) -> str:
        title = next(filter(None, map(arguments.get, titles)), "")
        label = next(filter(None, map(arguments.get, labels)), title)
        return f"[[{title}|{label}]]" if title else ""

    return render


def _ship(prefix: str) -> Renderer:
    def render(arguments: Arguments) -> str:
        name = f"{prefix} {_first(arguments)}"
        return f"[[{name} ({arguments['2']})|{name}]]" if arguments.get("2") else f"[[{name}]]"

    return render


def _japanese(arguments: Arguments) -> str:
    name, *others = _unnamed(arguments) or [""]
    return f"{name} ({', '.join(others)})" if others else name


_GROUPS: list[tuple[str, Renderer]] = [
    ("nowrap,nobr,nobreak,small,smaller,big,larger,sup,sub,em,strong,var,mvar,math", _first),
    ("abbr,tooltip,sc,smallcaps,small caps,nobold,noitalic,code,sic,keypress,vanchor", _first),
    ("visible anchor,nts,val,nombre,japonais,citation étrangère,w", _first),
    ("lang,langx,langue,llang,transl,transliteration,script,color,resize,rtl-lang", _last),
    ("quote,blockquote,cquote,quotation,bquote,quote box,poemquote,zitat,cita", _quotation),
    ("convert,cvt", _measure),
    ("ill,interlanguage link,interlanguage link multi,illm", _link(("1",), ("lt",))),
    ("仮リンク", _link(("1",), ("label",))),
    ("lien", _link(("fr", "1", "trad"), ("texte",))),
    ("нп3,нп5,не переведено 3,не переведено 5", _link(("1",), ("2",))),
    ("link-en,le", _link(("1",), ("3",))),
    ("tsl", _link(("3",), ("4",))),
    ("nihongo,読み仮名,読み仮名 ruby不使用", _japanese),
    ("frac,sfrac,fraction", _joined("/")),
    ("chem,linktext", _joined("")),
    ("unité,date,date-", _joined(" ")),
    ("as of", lambda arguments: f"{'as' if 'lc' in arguments else 'As'} of {_first(arguments)}"),
    ("circa,c.", lambda arguments: f"c. {_first(arguments)}"),
    ("us$,usd", lambda arguments: f"US${_first(arguments)}"),
    ("nbsp,sp,space,spaces,thinsp,-,clear,break", _fixed(" ")),
    ("ndash,en dash,--", _fixed("–")),
    ("mdash,em dash", _fixed("—")),
    ("snd,snds,spnd,spaced ndash,spaced en dash", _fixed(" – ")),
    ("·,dot,middot,•,bull", _fixed(" · ")),
    ("'", _fixed(protect("'"))),
    ("'s", _fixed(protect("'s"))),
    ("=", _fixed(protect("="))),
    ("!", _fixed("|")),
    ("end,end box,s-end,!)", _fixed("\n|}")),
    *((prefix.lower(), _ship(prefix)) for prefix in ("HMS", "HMAS", "HMCS", "SMS", "SS", "USS")),
]
_RENDERERS = {name: render for names, render in _GROUPS for name in names.split(",")}
