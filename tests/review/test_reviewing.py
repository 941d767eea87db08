import pytest

from annotation.review.models import Case, Evidence, Finding
from sketchweb.accounts.models import User
from tests.review.conftest import called, decide, person, report, sketch, submit


def draft(*corrections):
    return {"domain": "flowchart", "corrections": list(corrections)}


def test_review_needs_staff_with_the_permission(case, rita, tom):
    outsider = person("in the group, but not staff", "Reviewers")
    User.objects.filter(pk=outsider.user.pk).update(is_staff=False)
    for who in (outsider, person("staff without it", "Organisers")):
        assert who.get(case.get_absolute_url()).status_code == decide(who, case, "accept").status_code == 403
    assert rita.get("/review/datasets/").status_code == rita.post("/review/models/roll-back/").status_code == 403
    assert tom.get("/review/datasets/").status_code == 200


def test_the_admin_leads_to_what_one_may_use(rita, tom):
    assert "/admin/review/case/" in rita.get("/admin/").text
    assert "/admin/review/run/" not in rita.get("/admin/").text
    assert "/admin/review/run/" in tom.get("/admin/").text
    assert rita.get("/admin/review/case/").url == "/review/"


def test_an_admin_can_delete_a_user_who_has_cases(ann, case):
    admin = person("admin", "Trainers")
    User.objects.filter(pk=admin.user.pk).update(is_superuser=True)
    submit(admin, f"/admin/accounts/user/{ann.user.pk}/delete/", post="yes")
    assert not Case.objects.exists()


def test_the_queue_filters(ann, case, rita):
    corners = {"id": "c", "type": "corners", "strokes": ["a"], "corners": [0.1], "tangents": []}
    other = report(ann, sketch(ann, corners))
    decide(rita, other, "reject")
    for query, expected in {
        "": [case],
        "status=any": [case, other],
        "status=any&stage=corners": [other],
        "status=any&kind=connection": [case],
        "status=any&kind=connection&stage=corners": [],
        f"domain=flowchart&model={case.model}&origin=report": [case],
        "domain=circuit": [],
        "model=%00&page=x": [],
    }.items():
        assert list(rita.get(f"/review/?{query}").context["page"]) == expected, query


def test_trying_corrections_shows_the_differences_and_stores_nothing(case, rita):
    tried = draft(called("connection"), called("connection", "b"))
    answer = rita.post(f"/api/review/{case.pk}/try", tried).json()
    assert answer["marked"] == [["a"], ["b"]]
    assert "2 differences" in answer["html"]
    assert Evidence.objects.get().corrected == case.evidence.corrected


def test_a_reviewers_fix_changes_the_truth_and_not_what_was_reported(case, rita):
    assert (
        decide(rita, case, "accept", draft=draft(called("connection", "b")), comment="The other box").status_code == 200
    )
    evidence = Evidence.objects.get()
    assert evidence.corrected["symbols"][1]["kind"] == evidence.reported["symbols"][0]["kind"] == "connection"
    assert evidence.corrected["symbols"][0]["kind"] != "connection"
    assert [(entry.action, entry.actor, entry.detail) for entry in case.entries.all()] == [
        ("accepted", "rita", "The other box"),
        ("corrected", "rita", "Corrections: 1 added, 1 removed."),
        ("reported", "", ""),
    ]


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ({"draft": draft({"type": "symbol"})}, 400),
        ({"draft": draft(), "model": "an earlier one"}, 409),
        ({"action": "send"}, 400),
        ({"action": "burn"}, 400),
    ],
)
def test_a_bad_decision_changes_nothing(case, rita, body, status):
    assert decide(rita, case, **{"action": "accept"} | body).status_code == status
    assert Case.objects.values_list("status", "revision").get() == ("open", 0)


def test_the_second_of_two_reviewers_is_warned_and_overwrites_nothing(case, rita, rob):
    assert "opened this case" not in rita.get(case.get_absolute_url()).text
    assert "rita opened this case" in rob.get(case.get_absolute_url()).text
    decide(rita, case, "accept")
    late = decide(rob, case, "reject", draft=draft())
    assert (late.status_code, "accepted by rita" in late.json()["detail"]) == (409, True)
    assert Case.objects.get().status == "accepted"
    assert Evidence.objects.get().corrected["corrections"]


def test_a_bulk_action_skips_what_changed_and_says_so(ann, case, rita, rob):
    other = report(ann, sketch(ann))
    decide(rob, other, "reject")
    page = submit(rita, "/review/bulk/", action="accept", case=[f"{case.pk}:0", f"{other.pk}:0"])
    assert "Accepted 1 case." in page
    assert f"{other} was rejected by rob" in page
    assert list(Case.objects.values_list("status", flat=True)) == ["accepted", "rejected"]


def test_the_crowd_is_asked_about_the_errors_and_only_in_ones_own_campaign(case, rita, tom, campaign):
    assert decide(rita, case, "send", campaign=str(campaign.pk)).status_code == 400
    assert "Sent 1 case." in submit(tom, "/review/bulk/", action="send", campaign=campaign.pk, case=f"{case.pk}:0")
    assert [task.strokes for task in campaign.tasks.all()] == [[0]]


def test_the_charts_add_up_the_findings(ann, rita):
    counts = {
        ("old", "open"): [("classification", "nand", "and", 3), ("reading", "text", "text", 1), ("", "and", "and", 6)],
        ("new", "accepted"): [("classification", "nand", "and", 1), ("", "nand", "nand", 9)],
        ("new", "rejected"): [("structure", "arrow", "arrow", 50)],
    }
    for (model, status), rows in counts.items():
        case = Case.objects.create(user=ann.user, model=model, status=status, domain="circuit")
        for stage, kind, found, count in rows:
            Finding.objects.create(case=case, domain=case.domain, stage=stage, kind=kind, found=found, count=count)
    charts = rita.get("/review/charts/").context
    assert {s["stage"]: s["percent"] for s in charts["shares"] if s["count"]} == {"classification": 80, "reading": 20}
    assert [(row["model"], row["rate"]) for row in charts["trend"]] == [("old", 40), ("new", 10)]
    [matrix] = charts["matrices"]
    assert matrix["kinds"] == ["AND", "NAND", "Text"]
    assert [[cell["count"] for cell in row["cells"]] for row in matrix["rows"]] == [[6, 0, 0], [4, 9, 0], [0, 0, 1]]
