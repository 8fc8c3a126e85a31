"""Pages that make careless wikitext parsers quadratic: a prefix, a repeated piece, a suffix."""

_PIECES = [
    *("<math>", "<!--", "<ref", "<ref>", '<ref name="', "<nowiki>", "<gallery>", "<span ", "<"),
    *("[http://", "[http://a b ", "[", "[[", "]]", "[[a|", "[[File:a.jpg|[[b]]", "[[a]]", "[[a|[b"),
    *("{{", "}}", "{{a}}", "{{{a}}}", "\n{|", "\n|}", "<table>", "&", "&#", "&lt;math&gt;"),
    *("'", "'''a", "''\"a", '""a', "=", "\n=", "\n== a ==", "\n", "\n.", "\n*", "(", "( ", "_"),
    *("\u2003", ".", "a"),
]
PATTERNS = [("", piece, "") for piece in _PIECES] + [
    ("[http://", "a", ""),
    ("[http://a", "\u2003", "b"),
    ("[http://a", "\u2003", "b]"),
    ("[[a|", "[[b]]", ""),
    ("[[a|", "[b]", ""),
    ("[[a|" * 9, "[[b]]", ""),
    ("<tabber>", "|-| ", "</tabber>"),
    ("", "<tabber>", "</tabber>"),
    ("", "a {{b}}", ""),
    ("{{#switch:a", "|b", "}}"),
    ("{{#expr:", "(", "}}"),
    ("{{#if:a|" * 90, "a", "}}" * 90),
    ("<ref", " ", ""),
    ("==", "\u2003", "a"),
    ("==a", "\u2003", "b=="),
    ("&", "a", ""),
    ("{{a\n", "|b=[[c]]", ""),
    ("{{a\n|b=[[c]]", "\n*{{", ""),
    ("{{a\n|b=[[c]]", "\n ", ""),
    ("{{nowrap", "|a", "}}"),
    ("{{nowrap|", "[[a", "}}"),
    ("{{convert|1", "|to|2", "}}"),
    ("{{nowrap|" * 90, "a", "}}" * 90),
    ("{{ill|" * 90, "a", "}}" * 90),
    ("{{ship|{{USS|" * 45, "a", "|1}}}}" * 45),
]


def malformed_page(pattern, size):
    prefix, piece, suffix = pattern
    return prefix + piece * (size // len(piece)) + suffix
