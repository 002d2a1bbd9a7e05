"""The page for a wrong address, in each language. A static host serves only the root's."""

import json

_HEADING = "<h1>404 - Not found</h1>"  # Material has no translation of it
_TRANSLATIONS = {"zh": "<h1>404：找不到这个页面</h1>"}
# The wrong address travels in the fragment, and is then put back into the address bar.
_FORWARD = """<script>
for (const root of %s) {
  const { pathname, search, hash } = location, page = root + "404.html";
  if ((pathname + "/").startsWith(root) && pathname !== page) {
    location.replace(page + "#" + pathname + search + hash);
  }
}
</script>"""
_RESTORE = """<script>
if (/^#\\/[^/\\\\]/.test(location.hash)) history.replaceState(null, "", location.hash.slice(1));
</script>"""


def translated(html: str, language: str) -> str:
    return html.replace(_HEADING, _TRANSLATIONS.get(language[:2], _HEADING))


def forwarding(html: str, roots: list[str]) -> str:
    """The root's page, which hands an address under one of `roots` to the page there."""
    return _with_script(html, _FORWARD % json.dumps(roots).replace("<", r"\u003c"))


def forwarded_to(html: str) -> str:
    return _with_script(html, _RESTORE)


def _with_script(html: str, script: str) -> str:
    return html.replace("</title>", "</title>" + script, 1)
