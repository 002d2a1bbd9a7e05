"""What a page needs in its head: the font, and the script."""

from .rendering import Page


def with_assets(html: str, page: Page) -> str:
    """A font that comes after the styles makes the browser lay the page out twice."""
    if "<math" in html:
        font = f'<link rel="preload" href="{page.asset("math.woff2")}" as="font" crossorigin>'
        html = html.replace("</title>", "</title>" + font, 1)
    script = f'<script src="{page.asset("derivation.js")}" defer></script>'
    return html.replace("</head>", script + "</head>", 1)
