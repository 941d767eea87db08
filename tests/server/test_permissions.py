"""Every route, as everyone. A route that is not in `ADMITTED` must turn them all away."""

import json
import re
from datetime import timedelta

import pytest
from django.conf import settings
from django.contrib.auth.models import Group, Permission
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver
from django.utils import timezone
from django.utils.regex_helper import normalize

from annotation.campaigns import joining, organising, uploads, work
from annotation.campaigns.models import Campaign
from annotation.review.models import Case, Dataset, Run
from assignments import enrolling, handing_in
from assignments.models import HandIn
from sketchweb.accounts.models import User
from sketchweb.asgi_guards import socket_routes
from sketchweb.drawings import library
from sketchweb.drawings.consumer import NO_ACCESS
from sketchweb.middleware import POLICY
from tests.clients import Visitor, add, box

SECRET = "Classified"
ANSWER, MARK, STUDENT = "theanswer", "Unreleased", "Anonymous Author"
"""In a specification, in a comment on a mark, and in a student's name and drawing."""
IN_COURSE = {"student", "classmate", "assistant"}
SIGNED_IN = {"other user", "viewer", "reviewer", "other teacher", *IN_COURSE}
EVERYONE = {"stranger", "contributor", *SIGNED_IN}
KNOWN_TO = {SECRET: {"viewer"}, ANSWER: {"assistant"}, MARK: {"assistant"}, STUDENT: {"student", "assistant"}}
COURSE, ASSIGNMENT, EXERCISE = "courses/{course_id}", "assignments/{assignment_id}", "exercises/{exercise_id}"
ONE = "/api/drawings/{drawing_id}"
ADMITTED = {
    r"\w+ /(drawings/(new/)?|s/{token}/|healthz|accounts/(login|logout|signup)/)?": EVERYONE,
    r"\w+ /api/(recognize|read|formats|schema|docs)": EVERYONE,
    r"\w+ /(contribute/{key}/|api/contribute/(links/{key}|templates|tutorials/.*))": EVERYONE,
    r"\w+ /(accounts/((password|token|delete)/)?|api/(drawings|import|archive))": SIGNED_IN,
    r"GET /d/{drawing_id}/|POST /d/{drawing_id}/leave/": {"viewer"},
    rf"GET {ONE}(/edits|/thumbnail|/export/{{name}})?|POST {ONE}/(duplicate|run)": {"viewer"},
    r"POST /api/contribute/(tutored|tasks(/{task}/(vote|skip))?|drawings)": {"contributor"},
    r"\w+ /admin/(jsi18n/|logout/|password_change/(done/)?)?": {"reviewer"},
    r"\w+ /reports/": EVERYONE,
    r"\w+ /api/(sharing|cases)": SIGNED_IN,
    r"\w+ /(api/|admin/)?review/.*": {"reviewer"},
    r"\w+ /(join/{join_key}|return/{return_key})/": EVERYONE,
    r"GET /(courses/|api/courses)|POST /api/join/{join_key}": SIGNED_IN,
    r"POST /api/courses|GET /api/exercises/ready": {"other teacher"},
    rf"GET /({COURSE}|{ASSIGNMENT}|{EXERCISE})/|GET /api/({COURSE}(/assignments)?|{ASSIGNMENT}(/work)?)": IN_COURSE,
    rf"(GET|POST) /api/{EXERCISE}/(work|check|hand-ins)": IN_COURSE,
    r"GET /(api/)?hand-ins/{hand_in_id}.*|POST /api/hand-ins/{hand_in_id}/run": {"student", "assistant"},
    rf"GET /(api/)?{COURSE}/(people/|link|members)|\w+ /(api/)?works/.*|PATCH /api/hand-ins/.*": {"assistant"},
    rf"GET /(api/)?{ASSIGNMENT}/(results/?|queue/|export|extensions|exercises|marks/.*)": {"assistant"},
    rf"GET /(api/)?{EXERCISE}(/edit/|/wall/?)?|\w+ /api/{EXERCISE}/(overrides|work)": {"assistant"},
}


def routes(patterns=None, prefix="/"):
    """Each route, as a format string."""
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + re.sub(r"%\((\w+)\)s", r"{\1}", normalize(entry.pattern.regex.pattern)[0][0])
        yield from routes(entry.url_patterns, route) if isinstance(entry, URLResolver) else [route]


@pytest.fixture
def world(db):
    """An owner's things, a client for each kind of person, and what fills the routes under each prefix."""
    owner = User.objects.create_superuser("owner")
    drawing = library.create(owner, SECRET, {"strokes": [box()]})
    link = drawing.links.create(role="view")
    campaign = Campaign.objects.create(owner=owner, title="Corners", access="anyone", status="open")
    uploads.add_files(campaign, [(f"{SECRET}.json", b'{"strokes": [{"x": [0, 9, 9], "y": [0, 0, 9]}]}')])
    [invitation] = organising.invite(campaign, [SECRET])
    person = joining.join(campaign.key, participant="", consents=True)
    lease, task = work.finish_tutorial(person)["tasks"][0]["id"], campaign.tasks.get().pk

    case = Case.objects.create(user=owner, drawing=drawing)
    dataset = Dataset.objects.create(case_count=0)
    dataset.splits.create(name="training", documents=0, writers=[], content=b"")
    run = Run.objects.create(dataset=dataset, status="failed")

    clients = {name: Client() for name in [*EVERYONE, "owner"]}
    clients["owner"].force_login(owner)
    clients["other user"].force_login(User.objects.create_user("other"))
    clients["viewer"].get(link.get_absolute_url())
    clients["contributor"] = Client(headers={"Authorization": f"Contributor {person.token}"})
    reviewer = User.objects.create_user("reviewer", is_staff=True)
    reviewer.user_permissions.set(Permission.objects.filter(content_type__app_label="review"))
    clients["reviewer"].force_login(reviewer)

    values = {
        "/": _course(owner, clients)
        | {"drawing_id": drawing.pk, "link_id": link.pk, "token": link.token, "name": "json"}
        | {"campaign": campaign.pk, "key": campaign.key, "task": lease, "kind": "stroke", "step": 0}
        | {"case_id": case.pk},
        "/review/": {"dataset_id": dataset.pk, "run_id": run.pk, "name": "training"},
        "/campaigns/": {"pk": campaign.pk, "number": task},
        "/api/campaigns/": {"pk": campaign.pk, "number": person.number, "name": "votes.csv"},
        "/api/campaigns/{campaign}/tasks": {"pk": task},
        "/api/campaigns/{campaign}/invitations": {"pk": invitation.pk},
        "/admin/": {"object_id": owner.pk, "id": owner.pk, "app_label": "accounts", "url": "x", "content_type_id": 1},
    }
    return clients, values


def _course(owner, clients):
    """The owner's course, in which a student has handed in and been given a mark that is not released."""
    users = {name: User.objects.create_user(name.replace(" ", "-")) for name in [*IN_COURSE, "other teacher"]}
    for name, user in users.items():
        clients[name].force_login(user)
    users["other teacher"].groups.add(Group.objects.get(name="Teachers"))
    enrolling.make_course(users["other teacher"], title="Another")
    course, closes = enrolling.make_course(owner, title="Machines"), timezone.now() + timedelta(days=1)
    enrolling.add_assistant(course, "assistant")
    enrolling.join(course, users["classmate"], "Classmate")
    student = enrolling.join(course, users["student"], STUDENT)
    guest = enrolling.join(course, User.objects.create_user("guest", is_guest=True), "Guest")
    assignment = course.assignments.create(title="Week 1", published=True, closes=closes)
    assignment.extensions.create(member=guest, closes=closes + timedelta(days=1))
    specification = json.dumps({"regex": ANSWER})
    exercise = assignment.exercises.create(title="One", specification_json=specification, domain="automaton")
    handing_in.open_work(exercise, course.members.get(user=owner), owner)
    work = handing_in.open_work(exercise, student, student.user)
    state = {"id": "q", "kind": "state", "box": [0, 0, 64, 64], "text": STUDENT}
    library.commit(work.drawing_id, student.user_id, [{"id": "e", "op": "add", "strokes": [], "placed": [state]}])
    hand_in, _ = handing_in.hand_in(exercise, student, timezone.now())
    HandIn.objects.update(override=0.5, comment=MARK)
    keys = {"course": course, "assignment": assignment, "exercise": exercise, "work": work, "hand_in": hand_in}
    links = {"join_key": course.join_key, "return_key": enrolling.issue_return_key(guest)}
    return {f"{name}_id": row.pk for name, row in keys.items()} | links | {"member_id": guest.pk, "gradebook": "moodle"}


def visit(client, method, path):
    """The answer, with whatever the request changed put back."""
    cookies = client.cookies.copy()
    with transaction.atomic():
        response = client.generic(method, path, "{}" if path.startswith("/api/") else "", "application/json")
        transaction.set_rollback(True)
    client.cookies = type(client.cookies)(cookies)
    return response


def is_let_in(response):
    sent_away = response.status_code == 302 and response.url.startswith(("/accounts/login/?next=", "/admin/"))
    return response.status_code not in (401, 403, 404, 405) and not sent_away


def test_every_url_lets_in_only_those_it_should(world):
    clients, values = world
    wrong = []
    for route in routes():
        filling = {key: value for prefix in values if route.startswith(prefix) for key, value in values[prefix].items()}
        path, reached = route.format(**filling), False
        for method in ("GET", "POST", "PUT", "PATCH", "DELETE") if route.startswith("/api/") else ("GET", "POST"):
            control = visit(clients["contributor" if route.startswith("/api/contribute/") else "owner"], method, path)
            if control.status_code == 405:
                continue
            reached |= is_let_in(control)
            expected = next((who for rule, who in ADMITTED.items() if re.fullmatch(rule, f"{method} {route}")), set())
            for name in sorted(EVERYONE):
                response = visit(clients[name], method, path)
                content = response.getvalue()
                if is_let_in(response) != (name in expected):
                    wrong.append(f"{method} {route} as {name}: {response.status_code}")
                told = [word for word, who in KNOWN_TO.items() if name not in who and word.encode() in content]
                if told:
                    wrong.append(f"{method} {route} tells {name} {told}")
                assert response["Content-Security-Policy"] == POLICY
        # A refusal proves nothing if the address was simply wrong. The admin has routes that are shut to all.
        if not reached and not route.startswith("/admin/"):
            wrong.append(f"{route} lets nobody in")
    assert not wrong, "\n".join(wrong)


def test_the_policy_allows_nothing_inline_and_no_other_host():
    assert {source for rule in POLICY.split("; ") for source in rule.split()[1:]} == {
        "'none'",
        "'self'",
        "data:",
        "blob:",
    }


def test_every_socket_lets_in_only_those_it_should(server):
    assert list(routes(socket_routes)) == ["/ws/drawings/{drawing_id}/"]
    owner, other, reviewer = (Visitor(server) for _ in range(3))
    owner.api("POST", "/edits", {"edits": [add(box())]})
    viewer, _ = owner.invite(server, "view")
    made = server.shell(
        f"User.objects.filter(drawings={reviewer.drawing!r}).update(is_staff=True, is_superuser=True)\n"
        "from annotation.campaigns import joining\n"
        f"who = User.objects.get(drawings={owner.drawing!r})\n"
        "campaign = Campaign.objects.create(owner=who, access='anyone', status='open')\n"
        "print(joining.join(campaign.key, participant='', consents=True).token)\n"
        "print(Token.issue(who))"
    )
    contributor, token = made.split()
    other.drawing = reviewer.drawing = owner.drawing
    outsiders = [
        other.socket(None),
        reviewer.socket(None),
        owner.socket(None, additional_headers={}),
        owner.socket(None, additional_headers={"Cookie": f"{settings.SESSION_COOKIE_NAME}=expired"}),
        *(
            owner.socket(None, additional_headers={"Authorization": f"{word} {contributor}"})
            for word in ("Contributor", "Token")
        ),
    ]
    for outsider in outsiders:
        with outsider as socket:
            assert (socket.close_code(), socket.seen) == (NO_ACCESS, [])
    program = owner.socket(origin=None, additional_headers={"Authorization": f"Token {token}"})
    for insider, role in [(viewer.socket(), "view"), (program, "owner")]:
        with insider as socket:
            assert socket.expect("welcome")["role"] == role
