from wikined.wiki.markup.parser import Markup
from wikined.wiki.site import Site

PAGE = """{{About|the poet}}{{Infobox_Writer <!-- a note -->
| image = [[File:Al.jpg|thumb]]
| Birth_place = [[oz]], [[Ev|the land of Ev]]<ref>[[Source]]</ref>
| spouse2 = {{plainlist|
* [[Bo]]
* {{marriage|[[Cy]]|1950}}
}}
| years1 = 1950 | clubs1 = [[Oz FC]]}} '''Al''' walked {{convert|3|km|abbr=on}} to [[Town]].
== Life ==
{{Infobox river
| mouth = [[Sea]]
}}"""


def test_an_infobox_gives_its_name_and_the_field_of_each_link():
    page = Markup(Site(), {}).parse(PAGE)
    assert page.infoboxes == ["infobox writer", "plainlist"]
    assert page.infobox_links == [
        ("birth place", "Oz"),
        ("birth place", "Ev"),
        ("spouse", "Bo"),
        ("spouse", "Cy"),
        ("clubs", "Oz FC"),
    ]
