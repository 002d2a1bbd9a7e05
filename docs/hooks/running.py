"""Build the checker into the site, and tell each page what a reader can hand to it."""

import logging
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from html import escape
from pathlib import Path
from typing import Any

from checker.bundle import Bundle, checker_digest
from checker.claims import Claims, Question, question

from derivation import Chain, Loss
from derivation.publishing.rendering import typeset
from derivation.publishing.rendering.chains import step_anchor
from derivation.publishing.rendering.page import Page, PublishError

log = logging.getLogger("mkdocs.hooks.running")
_CHAIN = re.compile(r"(?m)^```(?s:.*?)^```|^\s*::: chain (\S+)")
_SOLUTION = '<details class="success">'
_WORDS = {
    "en": {
        "answer": "Your answer",
        "check": "Check",
        "as": "In LaTeX",
        "failed": "The checker could not be loaded. Reload the page: your answer is kept.",
    },
    "zh": {
        "answer": "你的答案",
        "check": "检验",
        "as": "用 LaTeX 输入",
        "failed": "检验器加载失败。请刷新页面，你的答案不会丢失。",
    },
}


class Build:
    """One build, of all languages. The checker is packed while the pages are made."""

    def __init__(self, config: Any) -> None:
        self.plugin = config.plugins["derivation"]
        self.bundle = Bundle(Path(config.config_file_path).parent)
        self.claims = Claims(self.bundle.cache / f"verdicts-{checker_digest()}.json")
        self.archives = ThreadPoolExecutor(1).submit(self.bundle.archives)
        self.offered: dict[str, dict[str, dict[str, str]]] = {}

    def chains(self, markdown: str) -> list[tuple[str, str, Chain]]:
        """The address, the name and the value of each chain that the page shows."""
        shown = []
        for address in filter(None, _CHAIN.findall(markdown)):
            with suppress(PublishError):  # the plugin has reported it
                found, _, name = self.plugin.modules.find(self.plugin.directives.prefix + address)
                if isinstance(chain := found.chain if isinstance(found, Loss) else found, Chain):
                    shown.append((address, name, chain))
        return shown


build: Build | None = None


def _is_further_language(config: Any) -> bool:
    return bool((i18n := config.plugins.get("i18n")) and i18n.building)


def on_config(config: Any) -> None:
    global build
    if _is_further_language(config):
        return
    build = None
    if not Bundle(Path(config.config_file_path).parent).can_be_made:
        log.info("For the page try/ to work, install Node.js with npm, and run make again.")
    elif "derivation" in config.plugins:
        build = Build(config)
    config.extra["has_checker"] = bool(build)


def _answer_form(asked: Question, anchor: str, words: dict[str, str]) -> str:
    data = "".join(f' data-{name}="{escape(text)}"' for name, text in asked._asdict().items())
    prompt = typeset.display(f"{asked.question} {asked.relation} {{}}")
    return (
        f'<form class="answer"{data} data-failed="{words["failed"]}" data-search-exclude>'
        f'<label for="answer-{anchor}">{words["answer"]}</label>'
        f'<div class="answer-row">{prompt}'
        f'<input id="answer-{anchor}" name="answer" placeholder="{words["as"]}" required '
        'autocomplete="off" autocapitalize="off" spellcheck="false">'
        f'<button class="md-button">{words["check"]}</button></div></form>'
    )


def on_page_content(html: str, page: Any, config: Any, **_: Any) -> str:
    if not build:
        return html
    words, numbering = _WORDS[config.theme["language"]], Page()
    offered = build.offered.setdefault(page.url, {})
    for address, name, chain in build.chains(page.markdown):
        anchors = [step_anchor(line, name, numbering) for line in chain.lines]
        find = build.claims.untried if build.plugin.serving else build.claims.of
        claims = zip(anchors, find(chain), strict=True)
        offered |= {anchor: claim._asdict() for anchor, claim in claims if claim}
        if reason := config.extra["answers"].get(address):
            asked = question(chain, reason)
            if not build.plugin.serving and not build.claims.accepts_its_solution(asked):
                log.warning(f"The exercise {address} would not accept its own solution.")
            before, step, after = html.partition(f'id="{anchors[0]}"')
            before, solution, between = before.rpartition(_SOLUTION)
            form = _answer_form(asked, anchors[0], words)
            html = before + form + solution + between + step + after
    return html


def on_page_context(context: dict[str, Any], page: Any, **_: Any) -> None:
    context["claims"] = build.offered.get(page.url) if build else None


def on_post_build(config: Any) -> None:
    if build and not _is_further_language(config):
        build.bundle.publish(build.archives.result(), Path(config.site_dir, "assets", "checker"))
        build.claims.save()
