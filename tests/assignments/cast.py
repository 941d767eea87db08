"""A teacher and students, who do everything through the API."""

from django.contrib.auth.models import Group
from rest_framework.test import APIClient

from sketchweb.accounts.models import User
from tests.clients import edit, new_id
from tests.formats.boards import arrow, node

ENDS_IN_B = {"regex": "(a|b)*b"}
RIGHT, WRONG, ALSO_WRONG = "ppa pqb qpa qqb", "ppa pqb qqa qpb", "ppa pqb"
"""Arrows, each as its source, target and label. The first wrong one accepts “ba”, and the second rejects “bb”."""


def machine(arrows=RIGHT):
    states = [node("p", "state", 0, 100, "q0", (64, 64)), node("q", "final_state", 220, 100, "q1", (64, 64))]
    start = {"id": "in", "kind": "initial_arrow", "target": "p"}
    return [*states, start, *(arrow(each[0], each[1], text=each[2:]) for each in arrows.split())]


def unsure_machine():
    """One of its arrows has no head, and one way round it would be right."""
    return [{**each, "source": "p", "target": "q", "heads": 0} if each["id"] == "q-p" else each for each in machine()]


class Person:
    def __init__(self, name, **fields):
        self.user = User.objects.create_user(name, **fields)
        self.client = APIClient()
        self.client.force_login(self.user)

    def ask(self, method, path, status=None, **body):
        """The answer, or the cause if `status` is that of a refusal."""
        response = getattr(self.client, method)(f"/api/{path}", body or None)
        assert response.status_code == status or (status is None and response.status_code < 300), response.content
        answer = response.json() if response.content else None
        return answer["detail"] if response.status_code >= 400 else answer

    def put(self, drawing, placed):
        """Replace what they put there before."""
        old, suffix = self.__dict__.setdefault("_put", {}).get(drawing), new_id()[:4]
        named = ("id", "source", "target")
        placed = [{key: value + suffix if key in named else value for key, value in each.items()} for each in placed]
        edits = [edit("erase", strokes=old)] if old else []
        self.ask("post", f"drawings/{drawing}/edits", edits=[*edits, edit("add", strokes=[], placed=placed)])
        self._put[drawing] = [each["id"] for each in placed]
        return drawing

    def draw(self, exercise, placed):
        return self.put(self.ask("post", f"exercises/{exercise}/work")["drawing"], placed)

    def hand_in(self, exercise, placed=None, **body):
        if placed:
            self.draw(exercise, placed)
        return self.ask("post", f"exercises/{exercise}/hand-ins", **body)

    def work(self, exercise):
        return self.ask("get", f"exercises/{exercise}/work")


class Teacher(Person):
    """With a course in Madrid, and one open assignment."""

    def __init__(self, name="teacher"):
        super().__init__(name)
        self.user.groups.add(Group.objects.get(name="Teachers"))
        self.course = self.ask("post", "courses", title="Machines", time_zone="Europe/Madrid")
        self.assignment = self.ask("post", f"courses/{self.course['id']}/assignments", title="Week 1", published=True)
        self.api = f"assignments/{self.assignment['id']}"
        self.join_key = self.course["join_url"].split("/")[-2]

    def set(self, specification=ENDS_IN_B, **fields):
        fields = {"title": "Ends in b", "points": 4, "specification": specification, **fields}
        return self.ask("post", f"{self.api}/exercises", **fields)["id"]

    def change(self, **fields):
        return self.ask("patch", self.api, **fields)

    def student(self, username, **details):
        student = Person(username)
        student.member = student.ask("post", f"join/{self.join_key}", **{"name": username, **details})["id"]
        return student

    def results(self):
        return self.ask("get", f"{self.api}/results")

    def cells(self):
        """The state and points of each student's first exercise."""
        cells = {row["student"]["name"]: row["cells"][0] for row in self.results()["rows"]}
        return {name: cell and (cell["state"], cell["points"]) for name, cell in cells.items()}
