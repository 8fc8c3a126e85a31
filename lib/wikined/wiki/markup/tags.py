"""Comments, extension tags such as `ref` and `math`, and HTML."""

import re

from wikined.wiki.markup.markers import GAP, decode_entities, protect

_LITERAL = ("nowiki", "pre")
_WITH_CAPTIONS = ("gallery", "imagemap", "infobox")
_TABBER = "tabber"
_DROPPED = (
    *("ref", "references", "math", "chem", "ce", "score", "syntaxhighlight", "source", "timeline"),
    *("graph", "hiero", "mapframe", "maplink", "includeonly", "inputbox", "categorytree"),
    *("templatedata", "templatestyles", "indicator", "charinsert", "dynamicpagelist", "rss"),
    # Fandom's, and those of other wiki farms
    *("youtube", "embedvideo", "evlplayer", "videogallery", "vimeo", "nicovideo", "gvideo", "mp3"),
    *("aoaudio", "aovideo", "wegame", "gtrailer", "ggtube", "jwplayer", "spotify", "soundcloud"),
    *("twitter", "twitch", "discord", "widget", "verbatim", "rhtml", "poll", "vote", "comments"),
    *("forum", "dpl", "bloglist", "activityfeed", "discussions", "createbox", "choose", "tabview"),
    *("randomimage", "imap", "googlespreadsheet", "metadesc", "seo", "pageby", "pagetools"),
    *("display_map", "display_point", "display_points", "fb:like", "fb:like-box", "fb:page"),
)
_CLOSING = {
    name: re.compile(rf"</{name}\s*+>", re.IGNORECASE)
    for name in (*_LITERAL, *_WITH_CAPTIONS, *_DROPPED, _TABBER)
}
# Attributes end at the next "<", so a run of unclosed tags is read once.
_ATTRIBUTES = r"(?:[\s/][^<>]*+)?>"
_OPENING = re.compile(rf"<(?:!--|(?ai:({'|'.join(_CLOSING)})){_ATTRIBUTES})")
_TAB_LABEL = re.compile(r"\|-\|\s*+(?:[^=|\[\]{}\n]{0,200}+=)?")

_BLOCKS = (
    "p|div|center|blockquote|poem|h[1-6]|hr|ul|ol|li|dl|dt|dd|table|caption|tr|td|th|"
    "tabs?|mainpage-(?:leftcolumn-start|rightcolumn-start|endcolumn)"
)
_INLINE = (
    "span|small|sup|sub|b|i|u|s|a|q|big|em|strong|abbr|bdi|bdo|cite|code|data|del|dfn|font|ins|kbd|"
    "mark|nobr|rb|rp|rt|rtc|ruby|samp|strike|time|tt|var|wbr|img|link|meta|tbody|thead|tfoot|"
    "section|noinclude|onlyinclude|translate|tvar|languages|pages|loggedin|loggedout|staff|helper|"
    + "|".join(_CLOSING)
)
_HTML = re.compile(rf"</?(?ai:(br)|({_BLOCKS})|{_INLINE}){_ATTRIBUTES}")


def strip_extensions(text: str, outside: list[str]) -> str:
    """Remove comments and tags whose content is not wikitext. Captions go to `outside`."""
    kept = []
    position = 0
    never_closed = set()
    while opening := _OPENING.search(text, position):
        kept.append(text[position : opening.start()])
        position = opening.end()
        if opening[1] is None:
            end = text.find("-->", position)
            position = len(text) if end < 0 else end + len("-->")
            continue
        kept.append(GAP)
        name = opening[1].lower()
        if opening[0].endswith("/>") or name in never_closed:
            continue
        closing = _CLOSING[name].search(text, position)
        if closing is None:
            never_closed.add(name)
            continue
        if name in _LITERAL:
            kept.append(protect(decode_entities(text[position : closing.start()])))
        elif name == _TABBER:
            tabs = strip_extensions(text[position : closing.start()], outside)
            kept.append(_TAB_LABEL.sub("\n", f"|-|{tabs}") + "\n")
        elif name in _WITH_CAPTIONS:
            # The content cannot close this tag again, so the recursion is shallow.
            outside.append(strip_extensions(text[position : closing.start()], outside))
        position = closing.end()
    kept.append(text[position:])
    return "".join(kept)


def shows_content(name: str) -> bool:
    """Whether what stands within a tag of this name is prose."""
    return name not in _CLOSING


def strip_html(text: str) -> str:
    """Remove known tags and keep their content. As in MediaWiki, any other "<" is text."""
    return _HTML.sub(lambda tag: " " if tag[1] else "\n" if tag[2] else "", text)
