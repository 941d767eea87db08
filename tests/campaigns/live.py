"""Talking to a real server over HTTP."""

import uuid

import requests

from tests.processes import PATIENCE


def call(url, authorization="", body=None, method=None, files=None):
    """The status and the answer's JSON."""
    method = method or ("GET" if body is None and not files else "POST")
    with requests.Session() as http:
        http.trust_env = False
        headers = {"Authorization": authorization}
        response = http.request(method, url, json=body, files=files, headers=headers, timeout=PATIENCE)
    return response.status_code, response.json()


def fetch(*arguments, **options):
    status, answer = call(*arguments, **options)
    assert status < 300, answer
    return answer


class LiveOrganiser:
    password = "a long test password"

    def __init__(self, server):
        self.url, self.name = server.url, f"organiser-{uuid.uuid4().hex[:6]}"
        key = server.shell(
            f"user = User.objects.create_user({self.name!r}, password={self.password!r})\n"
            "user.groups.add(Group.objects.get(name='Organisers'))\n"
            "print(Token.issue(user))"
        )
        self.authorization = f"Token {key.strip()}"

    def ask(self, path, body=None, method=None, **options):
        return fetch(f"{self.url}/api/campaigns{path}", self.authorization, body, method, **options)

    def open_campaign(self, ink=None, **settings):
        """Its path under /api/campaigns."""
        path = "/" + self.ask("", {"title": "Live", **settings})["id"]
        if ink:
            self.ask(f"{path}/ink", files={"file": ("ink.jsonl", ink)})
        self.ask(path, {"status": "open"}, "PATCH")
        return path
