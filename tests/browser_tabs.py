"""One small interface to a tab in Chromium or Firefox. Playwright cannot drive Debian's Firefox."""

import json
import time


class Tab:
    def wait(self, condition):
        """Wait until a script's expression is true. The page may be loading meanwhile."""
        deadline = time.monotonic() + 30
        while time.monotonic() < deadline:
            try:
                if self.run(f"document.readyState === 'complete' && Boolean({condition})"):
                    return
            except self.errors:
                pass
            time.sleep(0.05)
        raise AssertionError(f"{condition} is false on:\n{self.run('document.body.innerText')}")

    def shows(self, selector, text=""):
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        shown = "(e.matches('textarea') ? e.value : e.textContent)"
        self.wait(f"{found}.some((e) => {shown}.includes({json.dumps(text)}))")

    def count(self, selector):
        return self.run(f"document.querySelectorAll({json.dumps(selector)}).length")

    def leave(self, action):
        """Do something that loads a page, and wait for that page."""
        self.run(
            "void (document.body.dataset.left = 'yes', onpagehide = () => delete document.body.dataset.left)"
        )
        action()
        self.wait("!document.body.dataset.left")

    def follow(self, selector):
        self.leave(lambda: self.click(selector))

    def back(self):
        self.leave(lambda: self.run("void setTimeout(() => history.back())"))

    def reload(self):
        self.leave(lambda: self.run("void setTimeout(() => location.reload())"))


class ChromiumTab(Tab):
    def __init__(self, browser):
        from playwright.sync_api import Error

        self.errors, self._context = Error, browser.new_context()
        self._page = self._context.new_page()
        self.open, self.run, self.close = self._page.goto, self._page.evaluate, self._context.close

    def click(self, selector):
        self._page.locator(selector).first.click()

    def fill(self, selector, text):
        self._page.locator(selector).first.fill(text)

    def open_beside(self, address):
        with self._context.new_page() as other:
            other.goto(address)


class FirefoxTab(Tab):
    def __init__(self, marionette):
        from marionette_driver.errors import MarionetteException

        self.errors, self._driver, self._first = MarionetteException, marionette, marionette.window_handles[0]
        self.open = marionette.navigate
        self._driver.switch_to_window(self._driver.open("tab")["handle"])

    def run(self, expression):
        return self._driver.execute_script(f"return {expression}")

    def click(self, selector):
        self._driver.find_element("css selector", selector).click()

    def fill(self, selector, text):
        field = self._driver.find_element("css selector", selector)
        field.clear()
        field.send_keys(text)

    def open_beside(self, address):
        own = self._driver.current_window_handle
        other = FirefoxTab(self._driver)
        other.open(address)
        other.close()
        self._driver.switch_to_window(own)

    def close(self):
        self._driver.close()
        self._driver.switch_to_window(self._first)
