"""Find the dead links of a built site. MkDocs checks only those that it wrote itself."""

import html
import posixpath
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from urllib.parse import unquote, urlsplit

_LINK = re.compile(r'<(?:a|img|link|script)\b[^>]*?\b(?:href|src)="([^"]*)"')
_ID = re.compile(r' id="([^"]*)"')


def dead_links(pages: Mapping[str, tuple[str, str]], site: Path, address: str) -> Iterator[str]:
    """`pages` gives the source file and the HTML of each path in `site`, served at `address`."""
    own = urlsplit(address)
    root = unquote(own.path) or "/"
    anchors = {
        path: set(map(html.unescape, _ID.findall(text))) for path, (_, text) in pages.items()
    }
    files = {path.relative_to(site).as_posix() for path in site.rglob("*") if path.is_file()}
    for path, (source, text) in pages.items():
        for link in dict.fromkeys(_LINK.findall(text)):
            url = urlsplit(html.unescape(link))
            is_own = own.netloc and url.netloc == own.netloc and url.path.startswith(own.path)
            if (url.scheme or url.netloc) and not is_own:
                continue
            full = posixpath.join(root, posixpath.dirname(path), unquote(url.path))
            target = posixpath.relpath(full, root) if url.path else path
            if target not in files:
                target = posixpath.normpath(f"{target}/index.html")
            missing_anchor = (
                url.fragment and target in anchors and unquote(url.fragment) not in anchors[target]
            )
            if target not in files or missing_anchor:
                yield f"{source}: the link to {link} is dead"
