"""The glue to MkDocs, and the only file that imports it."""

import atexit
import gc
import logging
import posixpath
import re
import sys
import tempfile
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from jinja2 import Environment
from mkdocs import utils
from mkdocs.config import Config, config_options
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority, get_plugin_logger
from mkdocs.structure import pages
from mkdocs.structure.files import File, Files, get_files
from mkdocs.structure.toc import AnchorLink, get_toc

from . import font, not_found
from .head import with_assets
from .importing import Modules, signal_changes
from .links import dead_links
from .markup import Directives
from .rendering import ASSETS, Page, PublishError
from .templates import compile_once
lazy from .notebooks import Notebooks, Rendered  # a site without notebooks needs no Jupyter

log = get_plugin_logger("derivation")
_ASSET_FILES = sorted((Path(__file__).parent / "assets").iterdir())
_clean_directory = utils.clean_directory
# The loggers of libraries that report each thing they do.
_TALKATIVE = ("jieba", "mkdocs.mkdocs-jupyter", "mkdocs.plugins.mkdocs_static_i18n")


def _tokens(contents: Iterable[AnchorLink]) -> list[dict[str, Any]]:
    return [
        {"name": link.title, "id": link.id, "level": link.level, "children": _tokens(link.children)}
        for link in contents
    ]


@contextmanager
def _reading(page: pages.Page, copy: Path) -> Iterator[None]:
    """mkdocs-jupyter reads the page's own file."""
    own, page.file.abs_src_path = page.file.abs_src_path, str(copy)
    try:
        yield
    finally:
        page.file.abs_src_path = own


class Options(Config):
    # The package that holds the chains, so that pages can leave its name out.
    package = config_options.Type(str, default="")
    check_links = config_options.Type(bool, default=False)
    macros = config_options.DictOfItems(config_options.Type(str), default={})


class DerivationPlugin(BasePlugin[Options]):
    """One instance lasts for a whole `mkdocs serve`, since it defines `on_startup`."""

    def __init__(self) -> None:
        self.modules = Modules([])
        self.notebooks: Notebooks | None = None
        self.serving = self.reloading = False
        self.stopped = threading.Event()
        self.scratch = tempfile.TemporaryDirectory(prefix="derivation-")
        # At the default of 700, looking for garbage takes an eighth of a build.
        gc.set_threshold(1_000_000)

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self.serving = self.modules.previewing = command == "serve"
        # Whether a page that lacks its outputs would be built again.
        self.reloading = self.serving and not dirty and "--no-livereload" not in sys.argv
        if not log.isEnabledFor(logging.DEBUG):
            for name in _TALKATIVE:
                logging.getLogger(name).setLevel(logging.WARNING)

    def on_shutdown(self) -> None:
        self.stopped.set()
        if self.notebooks:
            self.notebooks.kernels.close()
            self.notebooks = None
        self.scratch.cleanup()
        atexit.register(gc.freeze)  # or Python would spend a second freeing what it leaves anyway

    def on_serve(self, server: Any, **_: Any) -> Any:
        def changes() -> object:
            if not server.observer.is_alive():  # it would miss a signal
                return None
            backlog = self.modules.backlog
            if (edits := self.modules.changes()) or backlog.is_at_work:
                return edits
            return backlog.arrived() or (self.notebooks and self.notebooks.arrived())

        signal = Path(self.scratch.name, "changes")
        signal_changes(changes, signal, self.stopped)
        server.watch(str(signal))
        return server

    def _fail(self, message: str) -> str:
        """Stop the build. A server instead shows the error on the page, and carries on."""
        if not self.serving:
            raise PluginError(message)
        log.error(message)
        return f'<div class="chain-error" role="alert">{escape(message)}</div>'

    @event_priority(100)  # the notebooks should be running while other plugins get ready
    def on_config(self, config: MkDocsConfig) -> None:
        # static-i18n builds each further language from within the first, with the same config.
        self.i18n: Any = config.plugins.get("i18n")
        if self.i18n and self.i18n.building:
            return
        folders = (Path(config.config_file_path).parent, Path(config.docs_dir))
        self.modules.folders = [folder.resolve() for folder in folders]
        self.modules.begin_build(may_postpone=self.reloading)
        self.pages: dict[str, Page] = {}
        self.built: dict[str, tuple[str, str]] = {}
        self.extra_files: dict[Path, bytes] = {}
        prefix = self.config.package and f"{self.config.package}."
        self.directives = Directives(
            self.modules, prefix, lambda text: self._fail(f"{self.source}: {text}")
        )
        config.markdown_extensions.append(self.directives)  # type: ignore[arg-type]
        config.extra_css += [
            f"{ASSETS}/{path.name}" for path in _ASSET_FILES if path.suffix == ".css"
        ]
        if jupyter := config.plugins.get("mkdocs-jupyter"):
            self._start_notebooks(jupyter, config)

    def _start_notebooks(self, jupyter: Any, config: MkDocsConfig) -> None:
        if jupyter.config["markdown_cell_processor"] != "jupyter":
            raise PluginError(
                "derivation cannot run and typeset notebooks with mkdocs-jupyter's option "
                "markdown_cell_processor: mkdocs. Remove that option."
            )
        if not self.notebooks:
            self.notebooks = Notebooks(self.modules, Path(self.scratch.name), self.reloading)
        jupyter.should_include = self.notebooks.despite_bom(jupyter.should_include)

        def paths() -> Iterator[Path]:
            for file in get_files(config):
                is_page = file.is_documentation_page() or not self.i18n  # it knows only Markdown
                if is_page and file.inclusion.is_included() and jupyter.should_include(file):
                    yield Path(file.abs_src_path or "")

        self.notebooks.begin_build(jupyter.config, paths())
        # It is left to render. Its cache would miss an edit of a module that a notebook imports.
        jupyter.config.update(execute=False, cache=False)
        if not self.notebooks.uses_mathjax:
            # With a later one, it takes prices for formulas, and every page can fetch MathJax.
            jupyter.config["mathjax_version"] = 2

    def on_files(self, files: Files, config: MkDocsConfig) -> None:
        for path in _ASSET_FILES:
            files.append(File.generated(config, f"{ASSETS}/{path.name}", abs_src_path=str(path)))
        if self.i18n and not self.i18n.building and self.i18n.config.docs_structure == "suffix":
            names = {file.src_uri for file in files.documentation_pages()}
            endings = [f".{language}.md" for language in self.i18n.build_languages]
            for stem in sorted(
                {re.sub("|".join(map(re.escape, [*endings, ".md"])), "", name) for name in names}
            ):
                for language, ending in zip(self.i18n.build_languages, endings, strict=True):
                    plain = language == self.i18n.default_language and f"{stem}.md" in names
                    if not plain and stem + ending not in names:
                        self._fail(f"{stem}: the translation {stem}{ending} is missing")

    def _language(self, config: MkDocsConfig) -> str:
        if self.i18n:
            return self.i18n.current_language
        return str(config.theme.get("language") or config.theme.locale)

    @event_priority(50)
    def _start_page(self, page: pages.Page, config: MkDocsConfig, **_: Any) -> None:
        root = utils.get_relative_url(".", page.url).rstrip("/") + "/"
        translated = bool(self.i18n and len(self.i18n.build_languages) > 1)
        self.source = page.file.src_uri
        self.modules.backlog.begin_page()
        self.directives.page = self.pages[page.file.dest_uri] = Page(
            self._language(config), translated, root, self.config.macros
        )

    @event_priority(-50)
    def _wrap_notebook(self, page: pages.Page, config: MkDocsConfig, files: Files) -> None:
        notebooks, jupyter = self.notebooks, config.plugins.get("mkdocs-jupyter")
        if not (notebooks and jupyter and "render" in vars(page)):
            return  # mkdocs-jupyter has not taken this page over

        jupyter_render, jupyter_read = page.render, page.read_source
        path = Path(page.file.abs_src_path or "")

        def read_source(config: MkDocsConfig) -> None:
            with _reading(page, notebooks.legible(path)):
                jupyter_read(config)

        def render_copy(copy: Path) -> Rendered:
            given = vars(page).get("title")  # mkdocs-jupyter may set it
            with _reading(page, copy):
                jupyter_render(config, files)
            title = None if vars(page).get("title") is given else page.title
            return Rendered(page.content or "", title, _tokens(page.toc))

        def resolve(link: str) -> str:
            target = files.get_file_from_path(
                posixpath.normpath(posixpath.join(posixpath.dirname(self.source), link))
            )
            return target.url_relative_to(page.file) if target else link

        def render(config: MkDocsConfig, files: Files) -> None:
            words = page.meta.get("words") or {}
            try:
                made = notebooks.page(path, self.directives.page, words, render_copy, resolve)
            except PublishError as error:
                page.content = self._fail(f"{self.source}: {error}")
                return
            page.content, page.toc = made.html, get_toc(made.headings)  # type: ignore[arg-type]
            if made.title:
                page.title = made.title
            folder = Path(page.file.abs_dest_path).parent
            self.extra_files.update({folder / name: data for name, data in made.files.items()})

        page.render, page.read_source = render, read_source  # type: ignore[method-assign]

    on_pre_page = CombinedEvent(_start_page, _wrap_notebook)

    def on_env(self, env: Environment, **_: Any) -> Environment:
        return compile_once(env)

    def on_page_content(self, html: str, page: pages.Page, **_: Any) -> str:
        page.present_anchor_ids = {*(page.present_anchor_ids or ()), *self.directives.page.anchors}
        if self.modules.backlog.page_waits:
            page.present_anchor_ids = None  # links to its lines are checked when they arrive
            html = self.directives.page.noted(html, self.directives.page.notice("being checked"))
        return "".join(map(self._fail, self.modules.unshown_errors())) + html

    @event_priority(50)
    def on_post_page(self, output: str, page: pages.Page, **_: Any) -> str:
        own = self.pages[page.file.dest_uri]
        output = with_assets(own.finish(self._without_alternates(output)), own)
        self.built[Path(page.file.dest_uri).as_posix()] = page.file.src_uri, output
        return output

    def on_template_context(self, context: Any, config: MkDocsConfig, **_: Any) -> None:
        if self.i18n:  # it leaves here the last page's links, which hide those to the home pages
            vars(config.extra).pop("alternate", None)

    def on_post_template(self, output: str, template_name: str, config: MkDocsConfig) -> str:
        if template_name != "404.html":
            return output
        language = self._language(config)
        output = not_found.translated(self._without_alternates(output), language)
        if not self.i18n:
            return output
        site, default = Path(config.site_dir), self.i18n.default_language
        if language == default:
            mount = urlsplit(config.site_url or "/").path.rstrip("/")
            roots = [f"{mount}/{other}/" for other in self.i18n.build_languages if other != default]
            # Written last, since every language writes this one file.
            self.extra_files[site / template_name] = not_found.forwarding(output, roots).encode()
        else:
            page = not_found.forwarded_to(output)
            self.extra_files[site / language / template_name] = page.encode()
        return output

    def _without_alternates(self, html: str) -> str:
        """Material would fetch a sitemap.xml from beside each. The sitemap lists them too."""
        return (
            re.sub(r'<link rel="alternate" [^>]*hreflang=[^>]*>', "", html) if self.i18n else html
        )

    @event_priority(-200)
    def on_post_build(self, config: MkDocsConfig) -> None:
        if self.i18n and self.i18n.building:
            return
        site = Path(config.site_dir)
        used = frozenset().union(*(font.characters(html) for _, html in self.built.values()))
        self.extra_files.update(
            {site / ASSETS / name: data for name, data in font.font_files(used).items()}
        )
        for path, data in self.extra_files.items():
            utils.write_file(data, str(path))
        if self.notebooks:
            self.notebooks.end_build()
        self.modules.end_build()
        is_checked = self.config.check_links and not self.modules.backlog.names
        if is_checked and (dead := list(dead_links(self.built, site, config.site_url or "/"))):
            self._fail("\n".join(dead))

    def on_build_error(self, **_: Any) -> None:
        utils.clean_directory = _clean_directory  # static-i18n replaces it while it builds
