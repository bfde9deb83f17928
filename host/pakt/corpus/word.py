"""Word's .docx files, read as documents. Headers, footers, footnotes and text boxes are left out."""

from collections.abc import Iterator
from functools import cache
from typing import Any
from zipfile import BadZipFile
from zlib import error as ZlibError

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_COLOR_INDEX
from docx.opc.exceptions import OpcError
from docx.text.font import Font

from pakt.corpus.source import Source
from pakt.corpus.typography import EMPHASISED, MARKED, Document, Paragraph, Run, assemble
from pakt.errors import InputError

_PROPERTIES = "bold", "italic", "underline", "size", "all_caps", "hidden", "highlight_color"
_IN_THE_TEXT = "[not(ancestor::w:txbxContent or ancestor::w:del or ancestor::w:moveFrom)]"
_DEFAULT_HALF_POINTS = 20


def parse_docx(source: Source) -> Document:
    try:
        file = docx.Document(source.archive())
        named = list(_paragraphs(file))
        titles = (paragraph.text for name, paragraph in named if name == "title")
        return assemble((paragraph for _, paragraph in named), next(titles, "") or file.core_properties.title)
    except InputError:
        raise
    except (BadZipFile, ZlibError, OpcError, KeyError, ValueError, SyntaxError):
        raise InputError(f"{source.name}: this is not a Word document that can be read; save it as .docx") from None


def _paragraphs(file: Any) -> Iterator[tuple[str, Paragraph]]:
    """Each paragraph, in tables too, with the name of its style."""

    @cache
    def inherited(style_id: str | None, kind: WD_STYLE_TYPE) -> tuple[str, dict[str, Any]]:
        styles: list[Any] = []
        style = file.part.get_style(style_id, kind)
        while style is not None and style not in styles:
            styles.append(style)
            style = style.base_style
        properties = {name: value for style in reversed(styles) for name, value in _set_in(style.font).items()}
        return (styles[0].name or "").lower() if styles else "", properties

    half_points = file.styles.element.xpath("w:docDefaults/w:rPrDefault/w:rPr/w:sz/@w:val") or [_DEFAULT_HALF_POINTS]
    for element in file.element.body.xpath(f".//w:p{_IN_THE_TEXT}"):
        name, outer = inherited(element.style, WD_STYLE_TYPE.PARAGRAPH)
        if name.startswith("toc "):
            continue
        runs = []
        for run in element.xpath(f".//w:r{_IN_THE_TEXT}"):
            style_name, inner = inherited(run.style, WD_STYLE_TYPE.CHARACTER)
            # A link's underline is no emphasis.
            font = outer | ({} if style_name == "hyperlink" else inner) | _set_in(Font(run))
            if not font.get("hidden"):
                runs.append(_run(run.text, font, float(half_points[0]) / 2))
        yield name, Paragraph(runs, name.startswith(("heading", "title")))


def _set_in(font: Font) -> dict[str, Any]:
    if font.element.rPr is None:
        return {}
    return {name: value for name in _PROPERTIES if (value := _property(font, name)) is not None}


def _property(font: Font, name: str) -> Any:
    # Word writes "none" to take a highlight off, which python-docx does not know.
    if name == "highlight_color" and font.element.xpath("w:rPr/w:highlight[@w:val='none']"):
        return WD_COLOR_INDEX.AUTO
    return getattr(font, name)


def _run(text: str, font: dict[str, Any], default_size: float) -> Run:
    emphasised = font.get("bold") or font.get("italic") or font.get("underline")
    style = (EMPHASISED if emphasised else 0) | (MARKED if font.get("highlight_color") else 0)
    return Run(
        text.upper() if font.get("all_caps") else text, style, font["size"].pt if "size" in font else default_size
    )
