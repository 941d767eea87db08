"""A crowd platform hands its workers over and gets them back. The platform is a stand-in on loopback."""

import threading
from http.cookies import SimpleCookie
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.test_campaign import button, next_task, sign_in
from tests.campaigns.cast import elbow, lines
from tests.campaigns.live import LiveOrganiser


class Platform(BaseHTTPRequestHandler):
    """/start/<id> sends a worker to the study, and /complete?cc= notes that the same browser came back."""

    def do_GET(self):
        address = urlsplit(self.path)
        if address.path.startswith("/start/"):
            worker = address.path.removeprefix("/start/")
            query = urlencode({"PROLIFIC_PID": worker, "STUDY_ID": "s1", "SESSION_ID": "x"})
            self.send_response(302)
            self.send_header("Location", f"{self.server.study}?{query}")
            self.send_header("Set-Cookie", f"worker={worker}; Path=/complete")
        else:
            if address.path == "/complete":
                worker = SimpleCookie(self.headers["Cookie"])["worker"].value
                self.server.completed.append((worker, parse_qs(address.query)["cc"], self.headers["Referer"]))
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def platform():
    with ThreadingHTTPServer(("127.0.0.1", 0), Platform) as running:
        running.completed, running.url = [], f"http://localhost:{running.server_port}"
        threading.Thread(target=running.serve_forever, daemon=True).start()
        yield running
        running.shutdown()


def test_only_the_worker_who_worked_is_sent_back_with_the_code(visitor, server, platform):
    organiser = LiveOrganiser(server)
    paid = {"completion_code": "C0DE", "return_url": f"{platform.url}/complete?cc=C0DE"}
    ink = lines([{"domain": "flowchart", "strokes": [elbow()]}])
    campaign = organiser.open_campaign(ink, access="platform", kind="symbol", voters=1, **paid)
    platform.study = organiser.ask(campaign)["link"]

    first, late = visitor(), visitor()
    late.clock.install()
    for page, worker, shown in ((first, "w1", ".task"), (late, "w2", "h1:text('Others are doing the last tasks')")):
        page.goto(f"{platform.url}/start/{worker}")
        button(page, "Start").click()
        page.wait_for_selector(shown)
    for step, title in enumerate(("Decision", "Arrow")):
        first.wait_for_selector(f"[data-task=practice-{step}]")
        button(first, title).click()
        button(first, "Check").click()
        expect(first.locator(".advice")).to_have_text("That is right.")
        first.keyboard.press("Enter")
    next_task(first, [])
    button(first, "Start or end").click()
    button(first, "Submit").click()
    first.get_by_role("link", name="Return to the study").click()
    first.wait_for_url(f"{platform.url}/**")

    late.clock.fast_forward("01:00")
    expect(late.get_by_role("heading", name="There are no tasks left for you")).to_be_visible()
    assert "C0DE" not in late.content()
    assert platform.completed == [("w1", ["C0DE"], None)]
    people = organiser.ask(f"{campaign}/contributors")["results"]
    assert {person["participant"]: person["answered"] for person in people} == {"w1": 1, "w2": 0}


def test_a_stale_settings_tab_saves_only_what_was_changed_in_it(visitor, server):
    organiser = LiveOrganiser(server)
    campaign = organiser.open_campaign(rounds=1, instructions="One\nTwo", quota=7)
    stale = sign_in(visitor(), organiser, f"/campaigns{campaign}/settings/")
    newer = {"threshold": 60, "shapes": ["sail"], "labelling": False, "instructions": "Three"}
    organiser.ask(campaign, newer, "PATCH")
    stale.get_by_label("Title").fill("Renamed")
    stale.get_by_label("Quota").fill("")
    button(stale, "Save").click()
    expect(stale.get_by_text("Changed since you opened the page")).to_contain_text("instructions, threshold, shapes")
    assert organiser.ask(campaign).items() >= {**newer, "title": "Renamed", "quota": None}.items()
