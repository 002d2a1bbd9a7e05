"""STIX Two Math, cut down to the characters that the site's formulas use."""

import html
import importlib.util
import io
import re
import unicodedata
from functools import lru_cache
from pathlib import Path

from fontTools import subset
from fontTools.pens.transformPen import TransformPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont

_TOKEN = re.compile(r"<m(i|n|o|text)\b([^>]*)>([^<]+)<")
_FEATURES = ["ssty", "dtls", "flac", "kern"]
# The radical is drawn without being written, and the italic h lies outside its alphabet.
_IMPLIED = "√ℎ "
_PRIMES = "′″‴⁗"
_VECTOR_ARROW = "\N{COMBINING RIGHT ARROW ABOVE}"


def characters(page: str) -> set[str]:
    """The characters that a browser draws for the page's formulas."""
    found = set[str]()
    for tag, attributes, escaped in set(_TOKEN.findall(page)):
        text = html.unescape(escaped)
        slanted = tag == "i" and len(text) == 1 and "mathvariant" not in attributes
        found.update(_italic(text) if slanted else text)
    return found


def _italic(letter: str) -> str:
    """The character that a browser puts in for a one-letter identifier."""
    name = re.sub(r"^(LATIN|GREEK) |LETTER |LUNATE ", "", unicodedata.name(letter, ""))
    try:
        return unicodedata.lookup(f"MATHEMATICAL ITALIC {name}")
    except KeyError:
        return letter


def _script_shapes(font: TTFont) -> dict[str, list[str]]:
    """The glyphs that stand for a glyph in a script, and in a script's own script."""
    tables = (table for lookup in font["GSUB"].table.LookupList.Lookup for table in lookup.SubTable)
    return {
        name: shapes
        for table in tables
        for name, shapes in getattr(table, "alternates", {}).items()
        if ".ssty" in shapes[0]
    }


def _drop_second_scripts(font: TTFont) -> None:
    """The shapes for a script's own script are a third of the file, and are hardly ever seen."""
    for shapes in _script_shapes(font).values():
        shapes[:] = [name.replace(".ssty2", ".ssty") for name in shapes]


def _lower_primes(font: TTFont) -> None:
    """Chromium does not use the shapes for scripts, and would raise a prime that is raised."""
    shapes = _script_shapes(font)
    for table in font["cmap"].tables:
        for code in table.cmap.keys() & map(ord, _PRIMES):
            if (name := table.cmap[code]) in shapes:
                table.cmap[code] = shapes[name][0]


def _centre_vector_arrow(font: TTFont) -> None:
    """It has no width and hangs to the left of its place. Chromium centres only that place."""
    glyphs, name = font.getGlyphSet(), font.getBestCmap()[ord(_VECTOR_ARROW)]
    left, right = font["glyf"][name].xMin, font["glyf"][name].xMax
    pen = TTGlyphPen(glyphs)
    glyphs[name].draw(TransformPen(pen, (1, 0, 0, 1, -left, 0)))
    font["glyf"][name], font["hmtx"][name] = pen.glyph(), (right - left, 0)
    del font["GDEF"].table.GlyphClassDef.classDefs[name]  # a shaper gives a mark no width
    centres = font["MATH"].table.MathGlyphInfo.MathTopAccentAttachment
    centres.TopAccentAttachment[centres.TopAccentCoverage.glyphs.index(name)].Value -= left


@lru_cache(maxsize=2)
def font_files(used: frozenset[str]) -> dict[str, bytes]:
    """The font as WOFF2, and the notice that its licence asks for."""
    package = importlib.util.find_spec("ziamath")  # importing it would load every glyph
    assert package and package.origin
    font = TTFont(
        Path(package.origin).parent / "fonts" / "STIXTwoMath-Regular.ttf", recalcTimestamp=False
    )
    notice = "\n".join(font["name"].getDebugName(field) for field in (1, 0, 7, 13)) + "\n"
    _drop_second_scripts(font)
    _lower_primes(font)
    _centre_vector_arrow(font)
    cutter = subset.Subsetter(
        subset.Options(layout_features=_FEATURES, name_IDs=[0, 1, 2, 13, 14], hinting=False)
    )
    cutter.populate(text="".join([*used, _IMPLIED]))
    cutter.subset(font)
    font.flavor = "woff2"
    font.save(data := io.BytesIO())
    return {"math.woff2": data.getvalue(), "math-font-notice.txt": notice.encode()}
