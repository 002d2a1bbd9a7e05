"""A site's notebooks. mkdocs-jupyter chooses and renders them; they run beside the build."""

import json
import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field
from html import unescape
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from markdown.extensions.toc import nest_toc_tokens
from nbconvert import TemplateExporter

from ..importing import Modules
from ..rendering import Page, PublishError, Wording, typeset
from ..templates import compile_once_in
from . import notebook_file
from .kernels import Job, Kernels
from .notebook_math import Formulas
from .notebook_page import NotebookPage

compile_once_in(TemplateExporter)
_MATHJAX = re.compile("<!-- Load mathjax -->.*?<!-- End of mathjax configuration -->", re.DOTALL)


@dataclass
class Rendered:
    html: str
    title: str | None
    # The table of contents, as Markdown's tree of tokens.
    headings: list[dict[str, Any]]
    # What to publish beside the page.
    files: dict[str, bytes] = field(default_factory=dict)


class Notebooks:
    """Lasts as long as a server does. If `in_background`, no page waits for its outputs."""

    def __init__(self, modules: Modules, scratch: Path, in_background: bool) -> None:
        self.modules, self.scratch, self.in_background = modules, scratch, in_background
        self.kernels = Kernels()
        self._rendered: dict[Path, tuple[str, Rendered]] = {}
        self._awaited: list[Job] = []

    def despite_bom(self, is_notebook: Callable[[Any], bool]) -> Callable[[Any], bool]:
        """mkdocs-jupyter would take a Markdown notebook that starts with a BOM for a plain page."""

        def decide(file: Any) -> bool:
            path = Path(file.abs_src_path or "")
            if path.suffix == ".md" and (data := path.read_bytes()).startswith(BOM_UTF8):
                copy = self._twin(path, data.removeprefix(BOM_UTF8))
                return is_notebook(SimpleNamespace(abs_src_path=str(copy)))
            return is_notebook(file)

        return decide

    def legible(self, path: Path) -> Path:
        """A file for mkdocs-jupyter to take the front matter from. It would crash on a BOM."""
        if path.suffix == ".md":
            return path
        try:
            notebook_file.read_notebook(path)
        except PublishError:  # its page will say so
            return self._twin(path, notebook_file.empty(path.suffix))
        return self._twin(path, path.read_bytes().removeprefix(BOM_UTF8))

    def _twin(self, path: Path, data: bytes) -> Path:
        """A file that mkdocs-jupyter's patterns match as they do `path`."""
        twin = self.scratch / path.relative_to(path.anchor)
        twin.parent.mkdir(parents=True, exist_ok=True)
        twin.write_bytes(data)
        return twin

    @property
    def uses_mathjax(self) -> bool:
        """Whether the author has chosen to typeset in the browser."""
        return bool(self.options["custom_mathjax_url"]) or self.options["mathjax_version"] == 2

    def begin_build(self, options: Mapping[str, Any], paths: Iterable[Path]) -> None:
        """`options` are those of mkdocs-jupyter, and `paths` the notebooks known so far."""
        self.options = dict(options)
        self._used: list[Job] = []
        self._awaited = []
        if not self.in_background:
            jobs = []
            for path in paths:
                with suppress(PublishError):  # its page will say so
                    jobs.append(self._job(path))
            self.kernels.start(filter(None, jobs), self.modules.folders)

    def end_build(self) -> None:
        """A preview starts its kernels only now, so that they do not hold up its pages."""
        self.kernels.keep_only(self._used)
        self.kernels.start(self._used, self.modules.folders)

    def arrived(self) -> list[Job]:
        """The runs that have ended since their pages were built. Another thread may ask."""
        return [job for job in self._awaited.copy() if self.kernels.is_settled(job)]

    def page(
        self,
        path: Path,
        page: Page,
        words: object,
        render: Callable[[Path], Rendered],
        resolve: Callable[[str], str],
    ) -> Rendered:
        """`render` has mkdocs-jupyter render a file. `resolve` gives a linked page's address."""
        source = notebook_file.read_notebook(path)
        notebook, waiting = self._with_outputs(source, self._job(path))
        formulas = Formulas(page, Wording(words, page))
        is_page = path.suffix == ".md"
        own_math = is_page or not self.uses_mathjax
        if own_math:
            formulas.hide(notebook)
        made = self._render(path, notebook, render)
        notes = [page.notice("not run")] if waiting else []
        if is_page:
            name = path.name.split(".")[0]
            reduced = NotebookPage(made.html, name, formulas, resolve)
            reduced.files[f"{name}.ipynb"] = notebook_file.download(source)
            notes.append(f'<p><a href="{name}.ipynb" download>{page.label("download")}</a></p>')
            headings: Any = nest_toc_tokens(reduced.headings)
            made = Rendered(reduced.html, made.title, headings, reduced.files)
            if not waiting:
                formulas.wording.require_all_used()
        elif own_math:
            made.html = formulas.show(_MATHJAX.sub("", made.html, count=1))
            _spell_formulas(made.headings, page)
        made.title = made.title and typeset.plain_words(unescape(made.title), page)
        if notes:
            made.html = page.noted(made.html, "".join(notes))
        return made

    def _job(self, path: Path) -> Job | None:
        included, ignored = self.options["execute_include"] or ["*"], self.options["execute_ignore"]
        is_chosen = any(map(path.match, included)) and not any(map(path.match, ignored))
        if not (self.options["execute"] and is_chosen):
            return None
        notebook = notebook_file.read_notebook(path)
        return Job(
            notebook,
            notebook_file.program(notebook) + self.modules.track(notebook_file.imports(notebook)),
            self.options["kernel_name"] or notebook.metadata.get("kernelspec", {}).get("name", ""),
            path.parent if path.suffix == ".ipynb" else Path.cwd(),  # as in mkdocs-jupyter
            self.options["allow_errors"],
            notebook.metadata.get("share_kernel") is True,
        )

    def _with_outputs(self, notebook: Any, job: Job | None) -> tuple[Any, bool]:
        """A copy of `notebook` as its page shows it, and whether its outputs are yet to come."""
        if job is None:
            return deepcopy(notebook), False
        self._used.append(job)
        if self.in_background and not self.kernels.has_run(job):
            self._awaited.append(job)
            return notebook_file.with_outputs(notebook, None), True
        self.kernels.start([job], self.modules.folders)
        return notebook_file.with_outputs(notebook, self.kernels.result(job)), False

    def _render(self, path: Path, notebook: Any, render: Callable[[Path], Rendered]) -> Rendered:
        text = json.dumps(notebook)
        key = text + repr(self.options)
        if path not in self._rendered or self._rendered[path][0] != key:
            copy = self.scratch / f"{path.stem}.ipynb"
            copy.write_text(text, encoding="utf-8")
            self._rendered[path] = key, render(copy)
        return deepcopy(self._rendered[path][1])


def _spell_formulas(headings: list[dict[str, Any]], page: Page) -> None:
    for heading in headings:
        with suppress(PublishError):  # Markdown has been at this copy; the heading itself is sound
            heading["name"] = typeset.plain_words(unescape(heading["name"]), page)
        _spell_formulas(heading["children"], page)
