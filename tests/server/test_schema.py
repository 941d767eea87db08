"""schemathesis makes requests from the OpenAPI document, valid and not, and holds the answers to it."""

import io
import os
import re

import requests
import schemathesis
from django.core.management import call_command
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode, checks

from tests.clients import Visitor, add, box

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "6"))
"""For each operation."""

COURSE_KEYS = {"course_id", "assignment_id", "exercise_id", "hand_in_id"}

checks.load_all_checks()
CHECKS = checks.CHECKS.get_by_names(
    ["not_a_server_error", "status_code_conformance", "content_type_conformance", "response_schema_conformance"]
)


def test_the_schema_is_valid_and_complete():
    call_command("spectacular", "--validate", "--fail-on-warn", stdout=io.StringIO())


def test_the_api_keeps_to_its_schema(celery_server, subtests):
    """On PostgreSQL, which is the stricter about text and numbers."""
    visitor = Visitor(celery_server)
    token = celery_server.shell(
        f"user = User.objects.get(drawings={visitor.drawing!r})\n"
        "user.is_superuser, user.is_staff, user.is_guest = True, True, False\n"
        "user.save(); print(Token.issue(user))"
    ).strip()
    schema = schemathesis.openapi.from_dict(visitor.request("GET", "/api/schema").json())

    session = requests.Session()
    session.trust_env = False
    for found in schema.get_all_operations():
        operation = found.ok()
        # Random ids would only ever meet a 404. These are made afresh, since an operation may delete them.
        real = {}
        if "{drawing_id}" in operation.path:
            real["drawing_id"] = visitor.drawing = visitor.request("POST", "/api/drawings", json={}).json()["id"]
            visitor.api("POST", "/edits", {"edits": [add(box())]})
        elif operation.path.startswith("/api/campaigns/"):
            made = visitor.request("POST", "/api/campaigns", json={"title": "Fuzz"})
            assert made.ok, made.text
            real["campaign" if "{campaign}" in operation.path else "id"] = made.json()["id"]
        elif (named := set(re.findall(r"{(\w+)}", operation.path))) & COURSE_KEYS:
            real = {key: value for key, value in _course(visitor, named).items() if key in named}
        with subtests.test(operation.label):
            _try(operation, real, celery_server.url, token, session)


def _course(visitor, named):
    """A new course, with as much in it as a route names."""

    def made(path, **body):
        answer = visitor.request("POST", f"/api/{path}", json=body)
        assert answer.ok, answer.text
        return answer.json()

    course = made("courses", title="Fuzz")["id"]
    assignment = made(f"courses/{course}/assignments", title="Fuzz")["id"]
    keys = {"course_id": course, "assignment_id": assignment}
    if named & {"exercise_id", "hand_in_id"}:
        exercise = made(f"assignments/{assignment}/exercises", title="Fuzz", specification={"regex": "a"})["id"]
        drawing = made(f"exercises/{exercise}/work")["drawing"]
        made(f"drawings/{drawing}/edits", edits=[add(box())])
        keys |= {"exercise_id": exercise, "hand_in_id": made(f"exercises/{exercise}/hand-ins")["id"]}
    return keys


def _try(operation, real, url, token, session):
    @settings(max_examples=EXAMPLES, suppress_health_check=list(HealthCheck), phases=[Phase.generate])
    @given(st.one_of(operation.as_strategy(mode) for mode in GenerationMode))
    def answers_well(case):
        case.path_parameters = (case.path_parameters or {}) | real
        case.call_and_validate(
            base_url=url, session=session, headers={"Authorization": f"Token {token}"}, checks=CHECKS
        )

    answers_well()
