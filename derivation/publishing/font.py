"""STIX Two Math, cut down to the characters that the site's formulas use."""

import html
import importlib.util
import io
import re
import unicodedata
from functools import lru_cache
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

_TOKEN = re.compile(r"<m(i|n|o|text)\b([^>]*)>([^<]+)<")
_FEATURES = ["ssty", "dtls", "flac", "kern"]
# The radical is drawn without being written, and the italic h lies outside its alphabet.
_IMPLIED = "√ℎ "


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


def _drop_second_scripts(font: TTFont) -> None:
    """The shapes for a script's own script are a third of the file, and are hardly ever seen."""
    for lookup in font["GSUB"].table.LookupList.Lookup:
        for table in lookup.SubTable:
            for names in getattr(table, "alternates", {}).values():
                names[:] = [name.replace(".ssty2", ".ssty") for name in names]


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
    cutter = subset.Subsetter(
        subset.Options(layout_features=_FEATURES, name_IDs=[0, 1, 2, 13, 14], hinting=False)
    )
    cutter.populate(text="".join([*used, _IMPLIED]))
    cutter.subset(font)
    font.flavor = "woff2"
    font.save(data := io.BytesIO())
    return {"math.woff2": data.getvalue(), "math-font-notice.txt": notice.encode()}
