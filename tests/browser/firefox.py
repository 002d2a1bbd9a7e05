"""The stock Firefox, which Playwright cannot drive, with as much of a Playwright page as we use."""

import os
import shutil
from contextlib import contextmanager

import pytest

from tests.browser.reader import DESKTOP

# With no names to look up and no proxy, it reaches only the loopback address that it is given.
_OFFLINE = {"network.dns.disabled": True, "network.proxy.type": 0}
# Without a screen it would claim to have no mouse.
_MOUSE = {"ui.primaryPointerCapabilities": 6, "ui.allPointerCapabilities": 6}
_EVALUATE = """const value = window.eval(arguments[0]);
    return typeof value === "function" ? value(arguments[1]) : value;"""


class Tab:
    def __init__(self, driver):
        self.driver, self.errors = driver, []
        driver.script.add_javascript_error_handler(self._logged)
        driver.script.add_console_message_handler(self._logged)

    def _logged(self, entry):
        # A request is aborted when the reader moves on to another page.
        if entry.level == "error" and not entry.text.startswith("NS_BINDING_ABORTED"):
            self.errors.append(entry.text)

    def goto(self, url, size=DESKTOP):
        self.driver.get("about:blank")  # or a page that differs only in its anchor is not loaded
        self.errors.clear()
        self.set_viewport_size(size)
        self.driver.get(url)
        return self

    def set_viewport_size(self, size):
        """A window cannot be made as narrow as a phone, but its viewport can."""
        tab = self.driver.current_window_handle
        self.driver.browsing_context.set_viewport(context=tab, viewport=size)

    def evaluate(self, script, argument=None):
        return self.driver.execute_script(_EVALUATE, script, argument)

    def find(self, selector):
        found = self.driver.find_element("css selector", selector)
        self.evaluate("found => found.scrollIntoView({block: 'center'})", found)
        return found

    def wait_for_function(self, script):
        from selenium.webdriver.support.wait import WebDriverWait

        WebDriverWait(self.driver, 60, 0.05).until(lambda _: self.evaluate(script))

    def requests(self):
        """The status of each thing that the page has asked for, by its address."""
        return self.evaluate("""Object.fromEntries(performance.getEntriesByType("resource")
            .map(({ name, responseStatus }) => [name, responseStatus]))""")


@contextmanager
def launched():
    from selenium import webdriver

    # Without a path, Selenium would download a driver.
    path = os.environ.get("GECKODRIVER") or shutil.which("geckodriver")
    if not path:
        pytest.fail("These tests need Firefox and geckodriver on PATH, or GECKODRIVER set.")
    options = webdriver.FirefoxOptions()
    options.add_argument("--headless")
    options.enable_bidi = True
    options.timeouts = {"script": 120_000}
    for name, value in (_OFFLINE | _MOUSE).items():
        options.set_preference(name, value)
    with webdriver.Firefox(options, webdriver.FirefoxService(path)) as driver:
        yield Tab(driver)
