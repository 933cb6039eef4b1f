"""All that people can do to a project, in random order."""

from io import BytesIO
from itertools import count
from uuid import uuid4

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from annotation.formats.base.document import SourceDocument
from annotation.formats.base.report import Report
from annotation.importing.actions import labels
from annotation.importing.actions.imports import store_documents
from annotation.importing.actions.late_images import add_images
from annotation.learning.actions import acceptance
from annotation.learning.queries.pool import unsettled
from annotation.models.items import Gold, Item
from annotation.models.jobs import Job
from annotation.models.learning import Candidate, Learning
from annotation.models.projects import Role
from annotation.models.suggestions import Suggestion
from annotation.models.work import Annotation, Assignment
from annotation.worker.running import run_job
from modelling.core.progress import no_progress
from modelling.core.tables import Image, Table
from tests.support.gold_rules import UNANSWERED, check_outcome, check_record, check_terms
from tests.support.steps import withdraw
from tests.support.team import table

ANSWERS = [["RX"]] * 5 + [["IDE"], ["RX", "IDE"], ["OTHER"]]
IDE, RX = 2, 3  # their ids
STEPS = []


def step(weight):
    def register(method):
        STEPS.extend([method] * weight)
        return method

    return register


def drawing(lot):
    return Table(id="T1", caption=f"Lot {lot}", rows=[[""]], images=[Image(0, 0, "c1")])


class Walk:
    def __init__(self, team, random):
        self.team, self.project, self.random, self.names = team, team.project, random, count()
        self.lead = team.join("lead", Role.MANAGER, "A")
        self.people = [team.a, team.b, self.lead]
        self.harmonizer_tabs, self.annotator_tabs = [], []
        team.add([*map(table, range(8)), table(1), drawing(0)], gold=[["RX"]])
        self.choose_policy()
        self.learn()

    def one(self, values):
        return self.random.choice(list(values))

    def chance(self, share):
        return self.random.random() < share

    def item(self):
        return self.one(self.project.items.order_by("id"))

    def batch(self):
        return self.one(self.project.batches.order_by("id")).id

    def group(self):
        return self.one(self.project.groups.all())

    def change(self, method, path, **body):
        assert self.team.manager.send(method, path, **body).status_code in (200, 201, 204, 400, 409)
        self.project.refresh_from_db()

    @step(2)
    def import_a_table(self):
        new = self.one([*map(table, range(10)), drawing(0), drawing(1)])
        gold = {"T1": self.one(ANSWERS)} if self.chance(0.3) else {}
        source = SourceDocument(name=f"NEW{next(self.names)}", items=[new], gold=gold)
        store_documents(self.project, [source], self.one(["Main", "Later"]))

    @step(1)
    @transaction.atomic
    def images_arrive(self):
        for item in self.project.items.filter(fingerprint="").order_by("id"):
            add_images(
                self.team.manager.member, item.id, {"c1": {"digest": "abc"}}, Report(), replacing=False
            )

    @step(6)
    def label_the_next(self):
        for person in self.random.sample(self.people, 2):
            for offer in person.post("next/").json()["items"]:
                own = Annotation.objects.filter(assignment__item=offer["id"], author=person.user, refusal="")
                assert not own.exclude(assignment__group=person.member.group).exists()
                assert not (offer["suggestion"] and Item.objects.get(id=offer["id"]).evaluation)
                if self.chance(0.1):
                    assert person.label(offer["id"], cannot_label="garbled").status_code == 201
                else:
                    assert person.label(offer["id"], *self.one(ANSWERS)).status_code in (201, 400)

    @step(3)
    def correct_or_answer_unasked(self):
        person = self.one(self.people)
        own = Assignment.objects.filter(annotator=person.user).order_by("item").values_list("item", flat=True)
        assert person.label(self.one([*own, self.item().id]), *self.one(ANSWERS)).status_code < 500

    @step(1)
    def hold_or_skip(self):
        person = self.one(self.people)
        for item in person.next(2)[1:]:
            person.post("skips/", item=item)

    @step(3)
    def decide(self):
        person, verdict = self.one([self.lead, self.team.harmonizer]), self.one(["gold", "exclude", "return"])
        decided = person.post("gold/", item=self.item().id, labels=self.one(ANSWERS), verdict=verdict)
        assert decided.status_code < 500

    def case(self, person, item):
        """As its page shows it, but for the model's view."""
        case = person.get(f"items/{item}/").json()["case"]
        return case and case | {"model": None, "scheme": person.get("scheme/").json()["version"]}

    @step(4)
    def open_a_case(self):
        person = self.one([self.lead, self.team.harmonizer])
        if case := self.case(person, self.item().id):
            self.harmonizer_tabs += [(person, case)] * self.one([1, 2])

    @step(5)
    def decide_on_an_old_page(self):
        if not self.harmonizer_tabs:
            return
        person, shown = self.harmonizer_tabs.pop(self.random.randrange(len(self.harmonizer_tabs)))
        item, now, rows = shown["id"], self.case(self.team.harmonizer, shown["id"]), Gold.objects.count()
        if shown["undoable"] and self.chance(0.7):
            status = person.post("gold/undo/", item=item, seen=shown["seen"]).status_code
        else:
            decision = {"labels": self.one(ANSWERS), "verdict": self.one(["gold", "exclude", "return"])}
            status = person.post("gold/", item=item, seen=shown["seen"], **decision).status_code
        if any(now[part] != shown[part] for part in ("status", "gold", "answers", "scheme")):
            assert status in (403, 409)
        assert status != 409 or now["seen"] != shown["seen"]
        assert Gold.objects.count() == rows or status == 201

    @step(3)
    def undo(self):
        undoable = [
            case for case in self.team.harmonizer.get("decisions/").json()["results"] if case["undoable"]
        ]
        if undoable:
            case = self.one(undoable)
            assert (
                self.team.harmonizer.post("gold/undo/", item=case["id"], seen=case["seen"]).status_code == 201
            )

    @step(2)
    def open_the_queue_in_a_tab(self):
        person = self.one(self.people)
        offers = person.post("next/", count=2).json()
        self.annotator_tabs += [(person, offer["id"], offers["scheme_version"]) for offer in offers["items"]]

    @step(4)
    def answer_on_an_old_page(self):
        """Twice with one key, as two tabs that share an outbox do."""
        if not self.annotator_tabs:
            return
        person, item, version = self.annotator_tabs.pop(self.random.randrange(len(self.annotator_tabs)))
        answer, more = self.one(ANSWERS), {"key": str(uuid4()), "scheme_version": version}
        first, second = (person.label(item, *answer, **more).status_code for _ in range(2))
        assert (first, second) in ((201, 200), (400, 400), (409, 409))
        assert Annotation.objects.filter(key=more["key"], refusal="").count() == (first == 201)

    @step(1)
    def let_leases_expire(self):
        Assignment.objects.filter(state="leased").update(expires=timezone.now())

    @step(1)
    def make_answers_final(self):
        assert self.lead.post("history/final/").status_code == 200

    @step(2)
    def act_in_bulk(self):
        action, items = self.one(["reopen", "exclude", "move"]), [self.item().id, self.item().id]
        self.change("post", "items/bulk/", action=action, items=items, batch=self.batch())

    @step(1)
    def change_a_batch(self):
        terms = {"priority": self.one([0, 1]), "order": self.one(["printed", "model"])}
        self.change("patch", f"batches/{self.batch()}/", paused=self.chance(0.3), **terms)

    @step(1)
    def withdraw_work(self):
        withdraw(self.team, self.one([*self.people, self.team.harmonizer]))

    @step(1)
    def move_a_person(self):
        self.change("patch", f"members/{self.one(self.people).member.id}/", group=self.group().name)

    @step(1)
    def add_a_group(self):
        if self.project.groups.count() < 3:
            self.change("post", "groups/", name=f"G{next(self.names)}", assisted=True)

    @step(2)
    def remove_a_group(self):
        idle = self.project.groups.exclude(assignments__annotations__isnull=False).first()
        if idle and (other := self.project.groups.exclude(id=idle.id).last()):
            for member in idle.members.all():
                self.change("patch", f"members/{member.id}/", group=other.name)
            self.change("delete", f"groups/{idle.id}/")

    @step(2)
    def edit_the_scheme(self):
        if self.chance(0.1):
            self.change("post", f"scheme/labels/{IDE}/merge/", into="RX")
        elif self.chance(0.3):
            self.change("put", "scheme/exclusive/1/", labels=["RX", self.one(["IDE", "PHYS"])])
        else:
            label = self.project.scheme.labels[self.one([IDE, RX])]
            self.change("patch", f"scheme/labels/{label.id}/", retired=not label.retired)

    @step(2)
    def take_labels_in(self):
        row = f"{self.item().document.name},T1,{' '.join(self.one(ANSWERS))}"
        options = labels.Options(group=self.one(["", self.group().name]))
        file = BytesIO(f"document,table,labels\n{row}\n".encode())
        labels.import_labels(self.team.manager.member, file, "labels.csv", options, no_progress)

    @step(1)
    def choose_policy(self):
        self.change("patch", "effort/", policy=self.one(["two-groups", "second-annotator", *["bounded"] * 2]))

    @step(4)
    def learn(self):
        """The worker's part, with a model that is sure of RX everywhere."""
        acceptance.advance(self.project)
        if self.project.scheme.allows(1 << RX):
            items = unsettled(self.project).filter(evaluation=False, suggestion=None)
            Suggestion.objects.bulk_create(Suggestion(item.id, 1 << RX, 0.9999, "quick") for item in items)
        Learning.objects.update_or_create(project=self.project, defaults={"audit_wanted": True})
        acceptance.look_ahead(self.project, 0, 0)

    @step(1)
    def revoke(self):
        if lot := self.project.acceptances.filter(state="certified").order_by("id").first():
            self.change("post", f"effort/audits/{lot.id}/revoke/")

    @step(4)
    def do_the_jobs(self):
        for job in self.waiting_jobs():
            for _ in range(self.one([1, 2])):  # twice, as after a worker's death
                Job.objects.filter(id=job.id).update(state="waiting")
                run_job(job.id)
                assert Job.objects.get(id=job.id).state == "done"

    def waiting_jobs(self):
        return Job.objects.filter(kind="rework", state="waiting").order_by("id")

    def check(self):
        related = ("assignments__annotations", "history", "twins__document__batch", "document__batch")
        items = (
            self.project.items.filter(twin_of=None)
            .prefetch_related(*related, "candidacies__acceptance")
            .in_bulk()
        )
        groups, busy = self.project.groups.count(), self.waiting_jobs().exists()
        for item in items.values():
            check_record(item)
            if not busy:
                check_outcome(self.project.scheme, item, groups)
                check_terms(item)
        audits = Candidate.objects.filter(
            acceptance__state__in=["auditing", "certified"], position__lt=F("acceptance__drawn")
        )
        for item in (items[audit.item_id] for audit in audits if not busy):
            if item.status == "open" or item.gold_origin == "accepted":
                assert {s.unassisted for s in item.assignments.all() if s.state in UNANSWERED} == {True}
        assignments = Assignment.objects.filter(group=self.lead.member.group_id, state__in=UNANSWERED)
        queued = set(assignments.values_list("item", flat=True))
        own = self.lead.get("history/").json()["results"] if groups > 1 else []
        correctable = [answer["item"] for answer in own if answer["correctable"]]
        contested = Assignment.objects.filter(item__in=correctable).exclude(annotator=self.lead.user)
        hidden = queued | set(contested.values_list("item", flat=True))
        for row in self.lead.get("items/").json()["results"]:
            assert (row["twin_of"] or row["id"]) not in hidden or row["status"] is row["gold"] is None
        assert not Assignment.objects.filter(item__twin_of__isnull=False).exclude(state="dropped").exists()

    def finish(self):
        """A newcomer to each group, and a harmonizer, can reach all that is left."""
        self.do_the_jobs()
        self.images_arrive()
        for batch in self.project.batches.all():
            self.change("patch", f"batches/{batch.id}/", paused=False)
        Assignment.objects.filter(state="leased").update(expires=timezone.now())
        for group in self.project.groups.all():
            newcomer = self.team.join(f"newcomer-{group.name}", group=group.name)
            for item in newcomer.next(50):
                assert newcomer.label(item, "SPECT").status_code == 201
        for case in self.team.harmonizer.get("disagreements/").json()["results"]:
            assert self.team.harmonizer.post("gold/", item=case["id"], labels=["SPECT"]).status_code == 201
        assert set(self.project.items.values_list("status", flat=True)) <= {"gold", "excluded"}
