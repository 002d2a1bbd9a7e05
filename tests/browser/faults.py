"""Each function lists the faults of one kind on the page that is open."""

import io
import re

import numpy as np
from axe_playwright_python.sync_playwright import Axe
from PIL import Image


def unfold(page):
    """Open every solution and listing, so that their contents are laid out too."""
    page.evaluate("""async () => {
        for (const details of document.querySelectorAll("details")) details.open = true;
        document.body.offsetHeight;
        await document.fonts.ready;
    }""")


def settle(page):
    """Wait until observers have seen a new size, and transitions have run their course."""
    page.evaluate("""async () => {
        for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame);
        for (const animation of document.getAnimations()) animation.finish();
    }""")


def show(page, size, scheme="light"):
    page.set_viewport_size(size)
    name = {"light": "default", "dark": "slate"}[scheme]
    page.evaluate(f"document.querySelector('input[data-md-color-scheme={name}]').click()")
    settle(page)
    assert page.evaluate("document.body.dataset.mdColorScheme") == name
    return page


def raw_markup(page):
    prose = page.evaluate("""() => {
        const body = document.body.cloneNode(true);
        for (const node of body.querySelectorAll("code, pre, math, script, style")) node.remove();
        return body.textContent;
    }""")
    return re.findall(r"\$[^\s$][^$\n]*\$|\$\$|\\[(\[]|\\[a-z]{2,}|:::|:formula\[|--8<--", prose)


def missing_glyphs(page):
    """The browser itself says which font drew each distinct token, italic substitution and all."""
    tokens = page.evaluate("""() => {
        const seen = new Map();
        for (const token of document.querySelectorAll("mi, mn, mo, mtext")) {
            const key = token.textContent + " " + getComputedStyle(token).textTransform;
            const words = token.localName == "mtext" && /[\\u3000-\\uffef]/.test(key);
            if (!words && !seen.has(key) && token.checkVisibility()) seen.set(key, token);
        }
        for (const token of seen.values()) token.dataset.probe = "";
        return [...seen.keys()];
    }""")
    session = page.context.new_cdp_session(page)
    session.send("DOM.enable")
    session.send("CSS.enable")
    root = session.send("DOM.getDocument")["root"]["nodeId"]
    nodes = session.send("DOM.querySelectorAll", {"nodeId": root, "selector": "[data-probe]"})
    missing = [
        f"{token}: {font['familyName']}"
        for token, node in zip(tokens, nodes["nodeIds"], strict=True)
        for font in session.send("CSS.getPlatformFontsForNode", {"nodeId": node})["fonts"]
        if not font["isCustomFont"]
    ]
    session.detach()
    return missing


def sideways_scroll(page):
    """By how many pixels the page is wider than the window."""
    return page.evaluate(
        "document.documentElement.scrollWidth - document.documentElement.clientWidth"
    )


def cut_off(page):
    """The formulas of which a part is hidden, with no arrow that points to the rest."""
    return page.evaluate("""() => [...document.querySelectorAll("math")].filter(math => {
        if (!math.checkVisibility() || math.closest(".scrolls, nav")) return false;
        const { right } = math.getBoundingClientRect();
        for (let box = math.parentElement; box; box = box.parentElement) {
            const { overflowX, display } = getComputedStyle(box);
            const clips = box.matches("html") || (overflowX != "visible" && display != "contents");
            if (clips && right > box.getBoundingClientRect().right + 1) return true;
        }
    }).map(math => math.textContent)""")


def ink(screenshot, faintest):
    """For each pixel, whether it differs by at least `faintest` from the commonest shade."""
    shades = np.array(Image.open(io.BytesIO(screenshot)).convert("L"), int)
    return abs(shades - np.bincount(shades.ravel()).argmax()) >= faintest


def inaccessible(page):
    """The serious and critical findings of axe-core."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    # Only the findings cross over: the whole report takes longer to send than to make.
    return page.evaluate("""async () => {
        const { violations } = await axe.run({ resultTypes: ["violations"] });
        return violations.flatMap(({ id, nodes }) => nodes
            .filter(({ impact }) => ["serious", "critical"].includes(impact))
            .map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`));
    }""")
