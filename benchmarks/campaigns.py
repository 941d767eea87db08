"""How right the consensus of simulated voters is, and how quick a large campaign."""

import random
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from itertools import count
from typing import Any

from django.db import connection, transaction
from django.test import Client, override_settings
from django.utils import timezone

from annotation.campaigns import answers, consensus, deleting, intake, joining, organising, results, work
from annotation.campaigns.answers import Answer
from annotation.campaigns.models import Campaign, Contributor, Ink, Lease, Task, Vote
from annotation.campaigns.shapes import SHAPES
from benchmarks._voters import CAREFUL, CARELESS, Voter, truth_of
from recognition.ctpd.straw import candidates
from recognition.ink.document import Document, Stroke
from recognition.ink.geometry import points_of
from recognition.training import corpus
from sketchweb.accounts.models import User

FILES = ("strokes/real-test", "strokes/simulated-test")
AT_ONCE = 20
QUOTA = 100
PEOPLE = 200
"""In the large campaign."""


def run(part: str = "all", tasks: int = 100_000, seed: int = 0) -> None:
    """`part` is consensus, speed or all. Both use a database of their own, of the configured kind."""
    with _scratch_database():
        owner = User.objects.create_superuser("organiser")
        if part in ("all", "consensus"):
            print("| Strokes | Labelled by | Accepted | Right, of those | Votes a stroke |\n|---|---|---|---|---|")
            for name in FILES:
                _consensus(name, owner, seed)
        if part in ("all", "speed"):
            _speed(tasks, owner, random.Random(seed))


@contextmanager
def _scratch_database() -> Iterator[None]:
    with tempfile.TemporaryDirectory() as folder, override_settings(ALLOWED_HOSTS=["testserver"]):
        name = connection.settings_dict["NAME"]
        if connection.vendor == "sqlite":
            connection.settings_dict["TEST"]["NAME"] = f"{folder}/benchmark.sqlite3"
        connection.creation.create_test_db(verbosity=0, autoclobber=True)
        try:
            yield
        finally:
            connection.creation.destroy_test_db(name, verbosity=0)


def _campaign(owner: User, **settings: Any) -> Campaign:
    return Campaign.objects.create(owner=owner, title="Benchmark", status="open", access="anyone", **settings)


def _consensus(name: str, owner: User, seed: int) -> None:
    strokes = [stroke for document in corpus.load(name) for stroke in document["strokes"]]
    truths = [truth_of(stroke) for stroke in strokes]
    rings = [candidates(points_of(stroke)) for stroke in strokes]
    rng = random.Random(seed)

    def row(who: str, found: list[Answer | None], votes: float) -> None:
        marked = [answers.matches(answer, truth) for answer, truth in zip(found, truths, strict=True) if answer]
        shares = f"{len(marked) / len(found):.1%} | {statistics.mean(marked):.1%}"
        print(f"| {name} ({len(found):,}) | {who} | {shares} | {votes:.1f} |", flush=True)

    def anybody() -> Voter:
        return CARELESS if rng.random() < 0.2 else CAREFUL

    votes = [[anybody().answer(*task, rng) for _ in range(5)] for task in zip(truths, rings, strict=True)]
    row("one voter", [five[0] for five in votes], 1)
    row("five voters, no gold", [consensus.decide(five, consensus.Rule()).answer for five in votes], 5)
    found, cast, dropped = _crowd(strokes, truths, owner, rng)
    row(f"five voters, with gold ({dropped})", found, cast / len(strokes))


def _crowd(
    strokes: list[Stroke], truths: list[Answer], owner: User, rng: random.Random
) -> tuple[list[Answer | None], int, str]:
    """A whole campaign with the default settings and the templates as gold. Every fifth to join is careless."""
    # The campaign places its gold with the shared generator.
    random.seed(rng.random())
    campaign = _campaign(owner, quota=QUOTA)
    everything = [*zip(strokes, truths, strict=True), *((shape.stroke, shape.answer) for shape in SHAPES.values())]
    documents: list[Document] = [{"strokes": [stroke]} for stroke, _ in everything]
    # Each has a source of its own, since a file may hold the same stroke twice.
    intake.add(campaign, [item for n, d in enumerate(documents) for item in intake.items(campaign, d, "", f"{n}")])
    made = list(campaign.tasks.all())
    truth = {task.pk: answer for task, (_, answer) in zip(made, everything, strict=True)}
    for task in made[len(strokes) :]:
        organising.set_gold(task, owner, truth[task.pk])

    def voter(person: Contributor) -> Voter:
        return CARELESS if person.number % 5 == 0 else CAREFUL

    working: list[tuple[Contributor, dict[str, Any]]] = []
    while True:
        while len(working) < AT_ONCE and _work_is_free(campaign):
            person = joining.join(campaign.key)
            working.append((person, work.next_tasks(person)))
        if not working:
            break
        person, desk = working.pop(rng.randrange(len(working)))
        if desk["tasks"]:
            asked = desk["tasks"][0]
            answer = voter(person).answer(truth[Lease.objects.get(pk=asked["id"]).task_id], asked["candidates"], rng)
            working.append((person, work.vote(person, asked["id"], answer)))

    people = Counter((voter(person), person.counts) for person in campaign.contributors.all())
    dropped = " and ".join(
        f"{people[kind, False]} of {people[kind, False] + people[kind, True]} {called}"
        for kind, called in ((CARELESS, "careless"), (CAREFUL, "careful"))
    )
    found = [task.result for task in campaign.tasks.all()[: len(strokes)]]
    return found, Vote.objects.filter(task__campaign=campaign).count(), f"it dropped {dropped}"


def _work_is_free(campaign: Campaign) -> bool:
    """Newcomers come while some task has nobody at it."""
    held = Lease.objects.filter(state=Lease.State.HELD).values("task")
    return campaign.tasks.filter(state=Task.State.OPEN).exclude(pk__in=held).exists()


def _fill(campaign: Campaign, tasks: int, rng: random.Random) -> None:
    """Nine tenths of the tasks have all five votes, and the rest two. Only the product derives the results."""
    people = Contributor.objects.bulk_create(Contributor(campaign=campaign, number=n + 1) for n in range(PEOPLE))
    shapes = [(shape, candidates(points_of(shape.stroke))) for shape in SHAPES.values()]
    past = timezone.now() - timedelta(days=1)
    digests = map(str, count())
    for first in range(0, tasks, 1000):
        chosen = [rng.choice(shapes) for _ in range(min(1000, tasks - first))]
        with transaction.atomic():
            ink = Ink.objects.bulk_create(
                Ink(campaign=campaign, domain="shapes", strokes=[shape.stroke], digest=next(digests))
                for shape, _ in chosen
            )
            made = Task.objects.bulk_create(
                Task(campaign=campaign, ink=own, strokes=[0], candidates=rings, stale=True)
                for own, (_, rings) in zip(ink, chosen, strict=True)
            )
            votes = [
                Vote(task=task, contributor=person, seconds=9, answer=voter.answer(shape.answer, rings, rng))
                for place, (task, (shape, rings)) in enumerate(zip(made, chosen, strict=True), first)
                for person in rng.sample(people, 5 if place < 0.9 * tasks else 2)
                for voter in [CARELESS if person.number % 5 == 0 else CAREFUL]
            ]
            Vote.objects.bulk_create(votes)
            Lease.objects.bulk_create(
                Lease(task=vote.task, contributor=vote.contributor, state="answered", given=past, expires=past)
                for vote in votes
            )
    results.catch_up(campaign.pk)


def _speed(tasks: int, owner: User, rng: random.Random) -> None:
    campaign = _campaign(owner)
    _fill(campaign, tasks, rng)
    for task in campaign.tasks.reverse()[:10]:
        organising.set_gold(task, owner, {"unusable": True})
    organising.change(campaign, owner, {"pass_mark": 0})
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            # As the server would have done by itself, had the votes taken days.
            cursor.execute("VACUUM ANALYZE")
    print(
        f"\n{tasks:,} tasks and {Vote.objects.filter(task__campaign=campaign).count():,} votes on {connection.vendor}"
    )
    print("| Request | Median | 95th percentile | This process's CPU, median |\n|---|---|---|---|")
    client = Client()
    times: dict[str, list[tuple[float, float]]] = {}

    def timed(what: str, send: Callable[[], Any]) -> Any:
        wall, cpu = time.perf_counter(), time.process_time()
        response = send()
        times.setdefault(what, []).append((time.perf_counter() - wall, time.process_time() - cpu))
        if response.status_code != 200:
            raise RuntimeError(f"{what}: {response.status_code} {response.content[:200]}")
        return response

    for _ in range(40):
        headers = {"Authorization": f"Contributor {joining.join(campaign.key).token}"}
        post = partial(client.post, content_type="application/json", headers=headers)
        desk = timed("A newcomer's first tasks", partial(post, "/api/contribute/tasks")).json()
        for _ in range(5):
            asked = desk["tasks"][0]
            answer = CAREFUL.answer(SHAPES["sail"].answer, asked["candidates"], rng)
            send = partial(post, f"/api/contribute/tasks/{asked['id']}/vote", {"answer": answer})
            desk = timed("A vote, and the next task", send).json()
    client.force_login(owner)
    pages = {"The dashboard": "", "The contributors' page": "people/", "The last page of tasks": "tasks/?page=-1"}
    for _ in range(20):
        for what, path in pages.items():
            timed(what, partial(client.get, campaign.get_absolute_url() + path))
    for what, taken in times.items():
        walls, cpus = (sorted(1000 * seconds for seconds in column) for column in zip(*taken, strict=True))
        figures = statistics.median(walls), walls[int(0.95 * len(walls)) - 1], statistics.median(cpus)
        print(f"| {what} | " + " | ".join(f"{figure:.0f} ms" for figure in figures) + " |", flush=True)

    wall, cpu = time.perf_counter(), time.process_time()
    organising.change(campaign, owner, {"threshold": 60})
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    print(f"A new threshold recomputed them in {wall:.0f} s ({cpu:.0f} s of CPU)")
    _delete_beside_a_writer(campaign, owner)


def _delete_beside_a_writer(campaign: Campaign, owner: User) -> None:
    def delete() -> None:
        deleting.delete(campaign.pk)
        connection.close()

    waits, wall, cpu = [], time.perf_counter(), time.process_time()
    with ThreadPoolExecutor(1) as thread:
        deletion = thread.submit(delete)
        while not wait([deletion], timeout=0.2).done:
            asked = time.perf_counter()
            User.objects.filter(pk=owner.pk).update(last_login=timezone.now())
            waits.append(time.perf_counter() - asked)
        deletion.result()
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    longest = max(waits, default=0)
    print(f"Deleting it took {wall:.0f} s ({cpu:.0f} s of CPU), and another writer waited at most {longest:.2f} s")
