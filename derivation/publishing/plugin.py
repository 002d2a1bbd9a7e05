"""The glue to MkDocs, and the only file that imports it."""

import glob
import posixpath
import re
import tempfile
from collections.abc import Callable
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from markdown.extensions.toc import nest_toc_tokens
from mkdocs import utils
from mkdocs.config import Config, config_options
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority, get_plugin_logger
from mkdocs.structure import pages
from mkdocs.structure.files import File, Files
from mkdocs.structure.toc import get_toc

from . import font
from .directives import Directives
from .links import dead_links
from .modules import Modules
from .page import ASSETS, Page, PublishError

log = get_plugin_logger("derivation")
_ASSET_FILES = sorted((Path(__file__).parent / "assets").iterdir())
_clean_directory = utils.clean_directory


class Options(Config):
    # The package that holds the chains, so that pages can leave its name out.
    package = config_options.Type(str, default="")
    check_links = config_options.Type(bool, default=False)
    macros = config_options.DictOfItems(config_options.Type(str), default={})


class DerivationPlugin(BasePlugin[Options]):
    """One instance lasts for a whole `mkdocs serve`, since it defines `on_startup`."""

    def __init__(self) -> None:
        self.modules = Modules([])
        self.serving = False
        self.watch: Callable[[str], None] = lambda path: None
        self.scratch = tempfile.TemporaryDirectory(prefix="derivation-")

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self.serving = command == "serve"

    def on_shutdown(self) -> None:
        self.scratch.cleanup()

    def on_serve(self, server: Any, **_: Any) -> Any:
        self.watch = server.watch
        self._watch_modules()
        return server

    def _watch_modules(self) -> None:
        for path, _ in self.modules.sources.values():
            self.watch(str(path))

    def _fail(self, message: str) -> str:
        """Stop the build. A server instead shows the error on the page, and carries on."""
        if not self.serving:
            raise PluginError(message)
        log.error(message)
        return f'<div class="chain-error" role="alert">{escape(message)}</div>'

    def on_config(self, config: MkDocsConfig) -> None:
        # static-i18n builds each further language from within the first, with the same config.
        self.i18n: Any = config.plugins.get("i18n")
        if self.i18n and self.i18n.building:
            return
        folders = (Path(config.config_file_path).parent, Path(config.docs_dir))
        self.modules.folders = [folder.resolve() for folder in folders]
        self.modules.forget_edited()
        self.pages: dict[str, Page] = {}
        self.built: dict[str, tuple[str, str]] = {}
        self.extra_files: dict[Path, bytes] = {}
        self.not_found = ""
        # Each notebook's cells and outputs, by its code, so that a translation need not run again.
        self.runs: dict[str, list[tuple[str, str]]] = {}
        prefix = self.config.package and f"{self.config.package}."
        self.directives = Directives(
            self.modules, prefix, lambda text: self._fail(f"{self.source}: {text}")
        )
        config.markdown_extensions.append(self.directives)  # type: ignore[arg-type]
        config.extra_css += [
            f"{ASSETS}/{path.name}" for path in _ASSET_FILES if path.suffix == ".css"
        ]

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

    @event_priority(50)
    def _start_page(self, page: pages.Page, config: MkDocsConfig, **_: Any) -> None:
        language = (
            self.i18n.current_language
            if self.i18n
            else str(config.theme.get("language") or config.theme.locale)
        )
        root = utils.get_relative_url(".", page.url).rstrip("/") + "/"
        translated = bool(self.i18n and len(self.i18n.build_languages) > 1)
        self.source = page.file.src_uri
        self.directives.page = self.pages[page.file.dest_uri] = Page(
            language, translated, root, self.config.macros
        )
        jupyter: Any = config.plugins.get("mkdocs-jupyter")
        if jupyter and self.source.endswith(".md") and jupyter.should_include(page.file):
            from . import notebooks

            # Its cache sees only the notebook's own text, so key the folder on what it imports.
            names = notebooks.imports(path := Path(page.file.abs_src_path or ""))
            self.modules.track(names)
            jupyter.config["cache_dir"] = str(
                Path(self.scratch.name, self.source, self.modules.fingerprint(names))
            )
            if notebooks.program(path) in self.runs:
                ignored = jupyter.config["execute_ignore"]
                jupyter.config["execute_ignore"] = [*ignored, glob.escape(str(path))]

    @event_priority(-50)
    def _wrap_notebook(self, page: pages.Page, config: MkDocsConfig, files: Files) -> None:
        if "render" not in vars(page) or not self.source.endswith(".md"):
            return  # mkdocs-jupyter has not taken this page over
        from . import notebooks

        execute, path = page.render, Path(page.file.abs_src_path or "")

        def resolve(link: str) -> str:
            target = files.get_file_from_path(
                posixpath.normpath(posixpath.join(posixpath.dirname(self.source), link))
            )
            return target.url_relative_to(page.file) if target else link

        def render(config: MkDocsConfig, files: Files) -> None:
            try:
                with notebooks.kernel_environment(self.modules.folders):
                    execute(config, files)
                blocks = notebooks.with_outputs(page.content or "", path, self.runs)
                made = notebooks.NotebookPage(blocks, path, self.directives.page, resolve)
            except (PublishError, notebooks.CellExecutionError) as error:
                page.content = self._fail(f"{self.source}: {notebooks.without_colours(error)}")
                return
            page.content = made.html
            page.toc = get_toc(nest_toc_tokens(made.headings))  # type: ignore[arg-type]
            folder = Path(page.file.abs_dest_path).parent
            self.extra_files.update({folder / name: data for name, data in made.files.items()})

        page.render = render  # type: ignore[method-assign]

    on_pre_page = CombinedEvent(_start_page, _wrap_notebook)

    def on_page_content(self, html: str, page: pages.Page, **_: Any) -> None:
        page.present_anchor_ids = {*(page.present_anchor_ids or ()), *self.directives.page.anchors}

    @event_priority(50)
    def on_post_page(self, output: str, page: pages.Page, **_: Any) -> str:
        own = self.pages[page.file.dest_uri]
        output = own.with_assets(own.finish(self._without_alternates(output)))
        self.built[Path(page.file.dest_uri).as_posix()] = page.file.src_uri, output
        return output

    def on_post_template(self, output: str, template_name: str, **_: Any) -> str:
        if template_name == "404.html":  # all languages write this one file: keep the first
            output = self.not_found = self.not_found or self._without_alternates(output)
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
        self._watch_modules()
        site = Path(config.site_dir)
        used = frozenset().union(*(font.characters(html) for _, html in self.built.values()))
        self.extra_files.update(
            {site / ASSETS / name: data for name, data in font.font_files(used).items()}
        )
        for path, data in self.extra_files.items():
            utils.write_file(data, str(path))
        mount = urlsplit(config.site_url or "/").path or "/"
        if self.config.check_links and (dead := list(dead_links(self.built, site, mount))):
            self._fail("\n".join(dead))

    def on_build_error(self, **_: Any) -> None:
        self._watch_modules()
        utils.clean_directory = _clean_directory  # static-i18n replaces it while it builds
