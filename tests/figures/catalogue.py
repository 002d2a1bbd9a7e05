"""The site's figures, each by the name of its snippet."""

from tests.lazy import Topic
from tests.scratch import ROOT

ADDRESSES = {
    path.name.removeprefix("figure-").removesuffix(".zh.md"): path.read_text("utf-8").split()[2]
    for path in sorted(ROOT.glob("docs/snippets/figure-*.zh.md"))
}
NAMES = list(ADDRESSES)


class _Figures:
    def __getattr__(self, name):
        if name not in ADDRESSES:
            raise AttributeError(name)
        return Topic(ADDRESSES[name]).itself


figures = _Figures()
