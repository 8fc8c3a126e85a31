import html

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wikined import InputError
from wikined.app.visible_text import VisibleText


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("<head><title>T</title><style>p{}</style></head><h1>One</h1>Two", "One\nTwo"),
        ("<p>New\r\n   <b>Y</b>ork<br>Rome</p>", "New York\nRome"),
        ("<td>Paris<td>Texas", "Paris\nTexas"),
        ("AT&amp;T, AT&T &lt;b&gt; 1 < 2 &#x1F642;", "AT&T, AT&T <b> 1 < 2 🙂"),
        ('<img alt="a > b" hidden>x<div hidden><div>y</div>y</div>z', "xz"),
        ('<ul><li style="display: none">a<li>b<li hidden>c</ul>d', "b\nd"),
        ('<table><tr style="display:none"><td>x<tr><td>a</table>', "a"),
        ("<p hidden>x<div>a</div><dl><dt hidden><b>x<dd>b</dl>", "a\nb"),
        ("<ul><li hidden><ul><li>x<li>x</ul><li>a</ul>", "a"),
        ("<![if old]>a<![what]><?php x ?><!-- <p>b -->", "a"),
    ],
)
def test_only_what_a_reader_sees_is_text(source, text):
    assert VisibleText(source).text == text


def test_spans_map_both_ways():
    page = VisibleText("<p>Hi\n<i>Ren&eacute;</i> Coty</p><hr>")
    assert page.in_source((3, 7)) == (9, 20)
    assert page.from_source((9, 20)) == page.from_source((5, 25)) == (3, 7)
    with pytest.raises(InputError, match="no visible text"):
        page.from_source((6, 9))


PIECES = ["<p>", "</p>", "<b", ">", "<", "</", "<!--", "-->", "<![", "<script>", "</script>"]
PIECES += ["&amp;", "&", "&#", "'", "=", "é🙂", "x", " ", "\n", "\r"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_each_character_comes_from_its_place_in_any_source(source):
    page = VisibleText(source)
    for at, character in enumerate(page.text):
        start, end = page.in_source((at, at + 1))
        assert character.isspace() or character in html.unescape(source[start:end])
