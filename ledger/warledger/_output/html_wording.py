"""A finished page, put into a game's own words."""

import html
import re

from warledger._values.wording import Wording

# Typed text is escaped, so only Warledger can write these.
BEGIN, END = "<!--reworded-->", "<!--/reworded-->"
PARTS = rf"(?s)(?P<kept>{BEGIN}.*?{END}|<(script|style|textarea|code)\b.*?</\2>)|(?P<tag><[^>]*>)|[^<]+"
READ_OUT = r'( (?:aria-label|title|placeholder|alt)=")([^"]*)'


def reword_html(wording: Wording, page: str) -> str:
    """What a reader sees or hears of one of Warledger's own pages. Addresses, names and values of fields stay as they are."""
    if not wording:
        return page

    def reworded(escaped: str) -> str:
        text = html.unescape(escaped)
        result = wording.reword(text)
        return escaped if result == text else html.escape(result)

    def part(found: re.Match[str]) -> str:
        if found["tag"]:
            return re.sub(READ_OUT, lambda attribute: attribute[1] + reworded(attribute[2]), found[0])
        return found["kept"] or reworded(found[0])

    return re.sub(PARTS, part, page)


def verbatim_html(wording: Wording, fragment: str) -> str:
    """Marks what has been reworded, for `reword_html` to pass over in the page that it is put in."""
    return f"{BEGIN}{fragment.replace(BEGIN, '').replace(END, '')}{END}" if wording else fragment


def term_html(wording: Wording, word: str) -> str:
    """`Wording.term`, for a template."""
    return verbatim_html(wording, html.escape(wording.term(word)))
