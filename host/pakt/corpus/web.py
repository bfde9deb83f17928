"""HTML and Markdown, read as documents. Tags and `style` attributes count; style sheets do not."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pakt.corpus.source import ENCODING_ADVICE, Source
from pakt.corpus.typography import EMPHASISED, LARGE, MARKED, SMALL, Document, Paragraph, Run, assemble
from pakt.errors import InputError
from pakt.limits import DEEPEST_HTML, LONGEST_TEXT

_NOT_TEXT = "script style noscript template svg iframe object video audio nav button select textarea dialog rt title"
_BLOCKS = """
    address article aside blockquote caption center dd details div dl dt fieldset figcaption figure footer form header
    hr legend li main ol p pre section summary table tr ul h1 h2 h3 h4 h5 h6
"""
_SKIPPED_TAGS, _BLOCK_TAGS = set(_NOT_TEXT.split()), set(_BLOCKS.split())
_SKIPPED_ROLES = {"navigation", "menu", "menubar", "search", "banner"}
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_TAG_STYLES = dict.fromkeys(["b", "strong", "i", "em", "u", "cite", "dfn"], EMPHASISED) | {
    "big": LARGE,
    "small": SMALL,
    "mark": MARKED,
}
_MEDIUM = 12.0
# For <font size=1..7>, and for CSS's names of sizes.
_FONT_SIZES = [7.5, 10, _MEDIUM, 13.5, 18, 24, 36]
_NAMED_SIZES = dict(zip(["x-small", "small", "medium", "large", "x-large", "xx-large"], _FONT_SIZES, strict=False))
_NAMED_SIZES["xx-small"] = 7
_DECLARATION = re.compile(r"([\w-]+)\s*:\s*([^;!]*[^;!\s])")
_LENGTH = re.compile(r"(\d*\.?\d+)(pt|px|rem|em|%)")
_EMPHASIS = re.compile(r"bold|italic|oblique|underline|\b[6-9]00\b")
_TAG = re.compile(rb"<(/?)([a-z][a-z0-9]*)")
# Void elements, and those whose end tag may be left out.
_UNCLOSED = b"a area base br col embed hr img input link meta param source track wbr p li dt dd option td th tr path"
_FRONT_MATTER = re.compile(r"---[ \t\r]*\n(?=[\w-]+:)(.*?\n)---[ \t\r]*(?:\n|$)", re.DOTALL)
_FRONT_TITLE = re.compile(r"""^title:[ \t]*(["']?)(.*?)\1[ \t\r]*$""", re.MULTILINE)


class _Font(NamedTuple):
    style: int = 0
    size: float = _MEDIUM
    in_heading: bool = False


def parse_html(source: str | bytes, title: str = "", name: str = "the page") -> Document:
    """Bytes are read in the encoding that they declare, or as UTF-8. A `title` overrides the page's own."""
    _check_depth(source if isinstance(source, bytes) else source.encode(errors="replace"), name)
    page = LexborHTMLParser(source, encoding=True)
    if not title and (declared := page.css_first("head > title")):
        title = declared.text()
    root = page.css_first("main:not([hidden])") or page.body
    return assemble(_paragraphs(root) if root else [], title)


def parse_page(file: Source) -> Document:
    source = file.whole(LONGEST_TEXT)
    document = parse_html(source, name=file.name)
    if "\ufffd" in document.content and "\ufffd".encode() not in source:
        raise InputError(f"{file.name}: this is not UTF-8, nor in an encoding that it declares; {ENCODING_ADVICE}")
    return document


def parse_markdown(source: str, name: str = "the page") -> Document:
    from markdown_it import MarkdownIt

    front = _FRONT_MATTER.match(source)
    title = _FRONT_TITLE.search(front[1]) if front else None
    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    return parse_html(markdown.render(source[front.end() if front else 0 :]), title[2] if title else "", name)


def _check_depth(source: bytes, name: str) -> None:
    if source.count(b"<") <= DEEPEST_HTML:
        return
    depth, unclosed = 0, set(_UNCLOSED.split())
    for tag in _TAG.finditer(source.lower()):
        if tag[2] not in unclosed:
            depth = max(depth - 1, 0) if tag[1] else depth + 1
            if depth > DEEPEST_HTML:
                raise InputError(f"{name}: its HTML is nested too deeply; the limit is {DEEPEST_HTML:,} open elements")


def _paragraphs(root: LexborNode) -> Iterator[Paragraph]:
    # None in place of a node ends a paragraph. There is no recursion, as unclosed tags nest without limit.
    pending: list[tuple[LexborNode | None, _Font]] = [(None, _Font()), (root, _Font())]
    runs: list[Run] = []
    after_break = False
    while pending:
        node, font = pending.pop()
        if node is None or node.tag in _BLOCK_TAGS or (node.tag == "br" and after_break):
            yield Paragraph(runs, font.in_heading)
            runs = []
        if node is None:
            continue
        if node.is_text_node or node.tag == "br":
            text = node.text_content or " "
            runs.append(Run(text, font.style, font.size))
            after_break = node.tag == "br" or (after_break and text.isspace())
        elif node.is_element_node and (inner := _font_inside(node, font)):
            if node.tag in _BLOCK_TAGS:
                pending.append((None, inner))
            elif node.tag in ("td", "th"):
                # A row is one sentence: short cells that repeat would outscore everything else.
                runs.append(Run(" ", font.style, font.size))
            pending.extend((child, inner) for child in reversed(list(node.iter(include_text=True))))


def _font_inside(node: LexborNode, outer: _Font) -> _Font | None:
    """None if the element is not text."""
    tag, attributes = node.tag or "", node.attributes
    css = dict(_DECLARATION.findall((attributes.get("style") or "").lower()))
    hidden = "hidden" in attributes or css.get("display") == "none"
    if hidden or tag in _SKIPPED_TAGS or attributes.get("role") in _SKIPPED_ROLES:
        return None
    style = outer.style | _TAG_STYLES.get(tag, 0)
    if any(_EMPHASIS.search(css.get(name, "")) for name in ("font", "font-weight", "font-style", "text-decoration")):
        style |= EMPHASISED
    elif tag in ("b", "strong") and css.get("font-weight") in ("normal", "400"):
        # Google Docs wraps all that it copies in such a <b>.
        style = outer.style
    size = _font_tag_size(attributes) if tag == "font" else None
    size = _css_size(css.get("font-size") or css.get("font", ""), outer.size) or size or outer.size
    return _Font(style, size, outer.in_heading or tag in _HEADINGS)


def _font_tag_size(attributes: Mapping[str, str | None]) -> float | None:
    if match := re.fullmatch(r"\s*([+-])?\d\s*", attributes.get("size") or ""):
        return _FONT_SIZES[min(max(int(match[0]) + (3 if match[1] else 0), 1), 7) - 1]
    return None


def _css_size(value: str, outer: float) -> float | None:
    if match := _LENGTH.search(value):
        return float(match[1]) * {"pt": 1, "px": 0.75, "rem": _MEDIUM, "em": outer, "%": outer / 100}[match[2]]
    return {"larger": outer * 1.2, "smaller": outer / 1.2}.get(value) or _NAMED_SIZES.get(value)
