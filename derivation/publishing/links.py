"""Find the dead links of a built site. MkDocs checks only those that it wrote itself."""

import html
import posixpath
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from urllib.parse import unquote, urlsplit

_LINK = re.compile(r'<(?:a|img|link|script)\b[^>]*?\b(?:href|src)="([^"]*)"')
_ID = re.compile(r' id="([^"]*)"')


def dead_links(pages: Mapping[str, tuple[str, str]], site: Path, mount: str) -> Iterator[str]:
    """`pages` gives the source file and the HTML of each path in `site`, served under `mount`."""
    anchors = {path: set(_ID.findall(text)) for path, (_, text) in pages.items()}
    files = {path.relative_to(site).as_posix() for path in site.rglob("*") if path.is_file()}
    for path, (source, text) in pages.items():
        for link in dict.fromkeys(_LINK.findall(text)):
            url = urlsplit(html.unescape(link))
            if url.scheme or url.netloc:
                continue
            full = posixpath.join(mount, posixpath.dirname(path), unquote(url.path))
            target = posixpath.relpath(full, mount) if url.path else path
            if target not in files:
                target = posixpath.normpath(f"{target}/index.html")
            missing_anchor = (
                url.fragment and target in anchors and unquote(url.fragment) not in anchors[target]
            )
            if target not in files or missing_anchor:
                yield f"{source}: the link to {link} is dead"
