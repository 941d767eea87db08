"""Loads a script in Chromium, and prints the value of a function of the JSON on standard input.

It runs as a process of its own because Playwright's event loop cannot share a thread with the browser tests'.
"""

import json
import sys

from playwright.sync_api import sync_playwright

if __name__ == "__main__":
    chromium, script, function = sys.argv[1:]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(offline=True)
        page.on("pageerror", lambda error: print(error.stack, file=sys.stderr))
        page.add_script_tag(path=script)
        print(json.dumps(page.evaluate(function, json.load(sys.stdin))))
        browser.close()
