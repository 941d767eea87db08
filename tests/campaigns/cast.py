"""Shapes, answers and people for the campaign tests."""

import json

from django.core.files.uploadedfile import SimpleUploadedFile
from rest_framework.test import APIClient

BENT = {"corners": [0.5], "tangents": [], "stretches": ["line", "line"]}
ROUND = {"corners": [], "tangents": [], "stretches": ["curve"]}
UNUSABLE = {"unusable": True}


def elbow(number=0):
    """A stroke with one corner, half way. `number` can be read back from it."""
    return {"x": [number, number, number + 100], "y": [0, 100, 100]}


def number_of(task):
    return task["strokes"][0]["x"][0]


def lines(documents):
    return "".join(json.dumps(document) + "\n" for document in documents).encode()


def ok(response):
    assert response.status_code < 300, response.content
    return response.json() if response.content else None


class Organiser:
    """Somebody who runs one campaign through the API."""

    def __init__(self, user, **settings):
        self.user = user
        self.client = APIClient()
        self.client.force_authenticate(user)
        self.id = ok(self.client.post("/api/campaigns", {"title": "Elbows", **settings}))["id"]
        self.api = f"/api/campaigns/{self.id}"

    def get(self, path=""):
        return ok(self.client.get(self.api + path))

    def set(self, **settings):
        return ok(self.client.patch(self.api, settings))

    def upload(self, files):
        sent = [SimpleUploadedFile(name, data) for name, data in files.items()]
        return self.client.post(f"{self.api}/ink", {"file": sent}, format="multipart")

    def links(self, count=1):
        return [made["link"] for made in ok(self.client.post(f"{self.api}/invitations", {"count": count}))]

    def people(self, count):
        return [Person(link) for link in self.links(count)]

    def tasks(self):
        return self.get("/tasks")["results"]

    def states(self):
        return [task["state"] for task in self.tasks()]

    def put(self, number, what, answer, **more):
        path = f"{self.api}/tasks/{self.tasks()[number]['id']}/{what}"
        return ok(self.client.put(path, {"answer": answer, **more}) if answer else self.client.delete(path))

    def stand(self, number, standing):
        return ok(self.client.patch(f"{self.api}/contributors/{number}", {"standing": standing}))

    def export(self, name):
        response = self.client.get(f"{self.api}/exports/{name}")
        assert response.status_code == 200
        return b"".join(response.streaming_content).decode()

    def accepted(self):
        return [json.loads(line) for line in self.export("accepted.jsonl").splitlines()]


def join(link, **body):
    return APIClient().post(f"/api/contribute/links/{link.split('/')[-2]}", body)


class Person:
    """A contributor, through the API."""

    def __init__(self, link, **body):
        self.token = ok(join(link, **body))["token"]
        self.client = APIClient(headers={"Authorization": f"Contributor {self.token}"})

    def desk(self):
        return ok(self.client.post("/api/contribute/tasks"))

    def tasks(self):
        return self.desk()["tasks"]

    def vote(self, task, answer):
        return self.client.post(f"/api/contribute/tasks/{task['id']}/vote", {"answer": answer})

    def skip(self, task):
        return self.client.post(f"/api/contribute/tasks/{task['id']}/skip")

    def finish(self, answer=BENT):
        """Answer all there is. `answer` may be a function of the task."""
        desk = self.desk()
        while desk["tasks"]:
            task = desk["tasks"][0]
            desk = ok(self.vote(task, answer(task) if callable(answer) else answer))
        return desk
