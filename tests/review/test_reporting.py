import json

import pytest
from django.urls import reverse
from rest_framework.test import APIClient

from annotation.review.models import Case, Consent, Entry, Evidence
from sketchweb.accounts.guests import adopt
from sketchweb.drawings.models import Membership
from sketchweb.jobs import bundles, dispatch
from tests.clients import add, box, edit
from tests.review.conftest import TITLE, called, change, decide, person, report, sketch, submit


def partner_of(drawing, role="edit"):
    partner = person(f"partner-{role}")
    Membership.objects.create(link=drawing.links.create(role=role), user=partner.user)
    return partner


def share(who, drawing):
    return who.post(f"/api/drawings/{drawing.pk}/share-corrections").status_code


def test_a_report_freezes_the_ink_the_result_the_model_and_the_corrections(ann, case):
    change(case.drawing, ann, edit("erase", strokes=["a"]))
    case.drawing.delete()
    evidence = Evidence.objects.get()
    assert [stroke["id"] for stroke in evidence.ink] == ["a", "b"]
    assert evidence.recognised["symbols"][0]["kind"] != "connection"
    assert evidence.reported["symbols"][0]["kind"] == evidence.reported["corrections"][0]["kind"] == "connection"
    assert case.model == evidence.recognised["model"] == bundles.active_version()


def test_a_case_holds_nothing_erased_typed_or_drawn_by_others(ann):
    typed = {"id": "t", "type": "label", "strokes": [], "at": [0, 0], "text": "my phone number"}
    drawing = sketch(ann, typed)
    partner = partner_of(drawing)
    change(drawing, partner, add(box(400, 0, "theirs")), edit("correct", correction=called("data")))
    change(drawing, ann, edit("erase", strokes=["b"]))
    evidence = report(ann, drawing).evidence
    assert [stroke["id"] for stroke in evidence.ink] == ["a"]
    assert not evidence.reported.get("corrections")
    assert [stroke["id"] for stroke in report(partner, drawing).evidence.ink] == ["theirs"]


def reads(text, name, strokes=("b",)):
    return {"id": name, "type": "text", "strokes": list(strokes), "text": text}


def stored(case):
    return json.dumps([list(Evidence.objects.filter(case=case).values()), case.thumbnail])


def test_a_case_holds_no_words_that_were_typed_over_erased_or_carried_along(ann):
    drawing = sketch(ann, reads("secret 1", "old"), reads("yes", "new"), {**called("data"), "text": "secret 2"})
    change(
        drawing, ann, add(box(400, 0, "c"), box(400, 9, "d")), edit("correct", correction=reads("secret 3", "x", "cd"))
    )
    change(drawing, ann, edit("erase", strokes=["d"]))
    held = stored(report(ann, drawing))
    assert "secret" not in held and "yes" in held


@pytest.mark.parametrize("removal", [edit("erase", strokes=["b"]), edit("uncorrect", correction="said")])
@pytest.mark.parametrize("path", ["/review/", "/review/cases/{}/"])
def test_what_is_erased_after_it_was_shared_reaches_no_reviewer(ann, rita, removal, path):
    ann.put("/api/sharing", {"sharing": True})
    drawing = sketch(ann, called("text", "b"), reads("secret", "said"))
    share(ann, drawing)
    case = Case.objects.get()
    change(drawing, ann, add(box(400, 0)))
    assert str(case) in rita.get("/review/").text
    change(drawing, ann, removal)
    assert str(case) not in rita.get(path.format(case.pk)).text
    assert not Evidence.objects.exists()


def test_a_guests_sharing_holds_in_a_new_account_and_is_not_forced_on_an_older_one(db):
    password = "a long test password"
    for path, sharing in (("signup", True), ("login", False)):
        guest = APIClient()
        submit(guest, "/reports/", sharing="true")
        page = submit(guest, reverse(path), username="gus", password=password, password1=password, password2=password)
        assert guest.get("/api/sharing").json() == {"sharing": sharing}
        assert ("does not share its corrections" in page) != sharing
        guest.put("/api/sharing", {"sharing": False})
    assert not Consent.objects.exists()


def test_a_reviewer_sees_no_name_no_title_and_no_other_drawing(case, rita):
    for path in ("/review/", case.get_absolute_url(), "/review/audit/"):
        page = rita.get(path).text
        assert str(case) in page
        assert not any(secret in page for secret in (">ann", " ann", TITLE[6:], str(case.drawing_id), "<b>It"))
    assert rita.get(f"/api/drawings/{case.drawing_id}").status_code == 404


def test_only_someone_with_ink_in_a_drawing_can_report_it(ann):
    drawing = sketch(ann)
    people = [person("stranger"), partner_of(drawing, "view"), partner_of(drawing)]
    assert [who.post(f"/api/drawings/{drawing.pk}/report").status_code for who in people] == [404, 403, 400]
    assert not Case.objects.exists()


def test_a_guests_ink_and_cases_stay_theirs_after_signing_in(ann):
    guest = person("guest")
    case = report(guest, sketch(guest))
    adopt(guest.user, ann.user)
    assert len(report(ann, case.drawing, note="again").evidence.ink) == 2
    assert ann.get("/api/cases").json()["count"] == 2


def test_a_double_click_makes_one_case(ann, case):
    assert report(ann, case.drawing, note=case.note) == case


def test_bad_reports_are_refused_with_the_cause(ann, monkeypatch):
    path = f"/api/drawings/{sketch(ann).pk}/report"
    assert "2000 characters" in ann.post(path, {"note": "x" * 2001}).json()["detail"]
    dispatch.use(None)
    assert ann.post(path).status_code == 503
    monkeypatch.setattr("annotation.review.own_part.MAX_STROKES", 1)
    assert "limit is 2,000 strokes" in ann.post(path).json()["detail"]
    assert not Case.objects.exists()


def test_corrections_are_shared_only_while_the_user_has_opted_in(ann):
    drawing = sketch(ann, called("connection"))
    assert share(ann, drawing) == 400
    ann.put("/api/sharing", {"sharing": True})
    assert (share(ann, sketch(ann)), share(ann, drawing)) == (204, 201)
    assert "Share my corrections" in submit(ann, "/reports/", sharing="false")
    assert share(ann, sketch(ann, called("connection"), left=9)) == 400
    assert Case.objects.get().origin == "shared"


def test_going_on_correcting_replaces_a_shared_case_until_a_reviewer_opens_it(ann, rita):
    ann.put("/api/sharing", {"sharing": True})
    first, second = called("connection"), called("connection", "b")
    drawing = sketch(ann, first)
    share(ann, drawing)
    change(drawing, ann, edit("uncorrect", correction=first["id"]))
    assert share(ann, drawing) == 204
    assert not Case.objects.exists() and not Entry.objects.exists()
    for correction in (first, second):
        change(drawing, ann, edit("correct", correction=correction))
        share(ann, drawing)
    rita.get(Case.objects.get().get_absolute_url())
    change(drawing, ann, edit("uncorrect", correction=second["id"]))
    share(ann, drawing)
    assert Case.objects.count() == 2


def test_withdrawing_deletes_the_ink_and_takes_it_out_of_campaigns(ann, case, tom, campaign):
    decide(tom, case, "send", campaign=str(campaign.pk))
    assert campaign.tasks.exists()
    assert tom.delete(f"/api/cases/{case.pk}").status_code == 404
    assert "Withdrawn" in submit(ann, "/reports/", withdraw=case.pk)
    case.refresh_from_db()
    assert not (campaign.ink.exists() or Evidence.objects.exists() or case.findings.exists())
    assert (case.status, case.note, case.thumbnail) == ("withdrawn", "", {})
    assert "its ink is deleted" in tom.get(case.get_absolute_url()).text
    assert "withdrawn" in decide(tom, case, "accept").json()["detail"]


def test_deleting_an_account_withdraws_its_cases_and_keeps_the_audit_trail(ann, case, tom, campaign):
    decide(tom, case, "send", campaign=str(campaign.pk))
    assert "ann" not in json.dumps(list(campaign.ink.values("name", "writer")))
    ann.user.delete()
    assert not (campaign.ink.exists() or Evidence.objects.exists())
    assert f"{case} sent to a campaign" in tom.get("/review/audit/").text


def test_a_report_is_bounded_in_size_and_a_users_reports_by_their_quota(ann, monkeypatch):
    drawing = sketch(ann)
    first = report(ann, drawing)
    monkeypatch.setattr("sketchweb.drawings.quota.allowed", lambda _: first.stored_bytes)
    refused = ann.post(f"/api/drawings/{drawing.pk}/report", {"note": "again"})
    assert (refused.status_code, "Withdraw some" in refused.json()["detail"]) == (413, True)
    ann.delete(f"/api/cases/{first.pk}")
    report(ann, drawing, note="again")
    monkeypatch.setattr("annotation.review.own_part.MAX_BYTES", 100)
    assert "too large" in ann.post(f"/api/drawings/{drawing.pk}/report", {}).json()["detail"]
