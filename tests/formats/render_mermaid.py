"""Renders a JSON list of Mermaid sources in Chromium, and prints the labels and number of arrows of each.

It runs as a process of its own because Playwright's event loop cannot share a thread with the browser tests'.
"""

import json
import sys

from playwright.sync_api import sync_playwright

RENDER = """async (sources) => {
  const found = [];
  for (const [place, source] of sources.entries()) {
    document.body.innerHTML = (await mermaid.render(`chart${place}`, source)).svg;
    const labels = [...document.querySelectorAll("g.node, g.edgeLabel")];
    const arrows = document.querySelectorAll(".flowchart-link").length;
    found.push({ labels: labels.map((label) => label.textContent), arrows });
  }
  return found;
}"""

if __name__ == "__main__":
    chromium, script = sys.argv[1:]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page()
        page.add_script_tag(path=script)
        print(json.dumps(page.evaluate(RENDER, json.load(sys.stdin))))
        browser.close()
