"""A project of invented patents, with model-labelled answers standing in for a team."""

import uuid
from itertools import count
from pathlib import Path

import msgspec
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.db import transaction
from msgspec import Struct

from annotation.common.actions.projects import create_project
from annotation.formats.base.archives import on_disk
from annotation.importing.actions.imports import ImportOptions, import_files
from annotation.labelling.actions.annotations import Submission, submit
from annotation.labelling.actions.harmonizing import Decision, decide
from annotation.managing.actions.members import add_member
from annotation.models.projects import Group, Member, Project, Role
from annotation.reports.actions.token_counts import count_tokens

FILES = Path(__file__).parent.parent / "demo"


class _Script(Struct):
    """A table's stand-in answers. Where group B has none, the table is left for the visitor."""

    A: list[str]
    B: list[str] = []
    gold: list[str] = []
    reason: str = ""


@transaction.atomic
def create_demo(user: User) -> Member:
    """The visitor manages it, labels in the assisted group, and may harmonize their own answers."""
    slugs = (f"demo-{number}" if number > 1 else "demo" for number in count(1))
    slug = next(slug for slug in slugs if not Project.objects.filter(slug=slug).exists())
    project = create_project("Demo", slug=slug, manager=user)
    project.demo = project.self_harmonization = True
    project.save(update_fields=["demo", "self_harmonization"])
    founder = Member(project=project, user=user, manages=True)
    import_files(founder, on_disk([FILES / "patents.xml"]), ImportOptions(batch="Invented patents"))
    count_tokens(project)

    scripts = msgspec.json.decode((FILES / "answers.json").read_bytes(), type=dict[str, _Script])
    annotators = {
        group.name: _stand_in(project, f"group {group.name}", group) for group in project.groups.all()
    }
    harmonizer = _stand_in(project, "harmonizer")
    for item, document, table in project.items.order_by("id").values_list(
        "id", "document__name", "source_id"
    ):
        script = scripts[f"{document} {table}"]
        for group, annotator in annotators.items():
            if labels := getattr(script, group):
                submit(annotator, Submission(item=item, key=uuid.uuid4(), labels=labels))
        if script.gold:
            decide(harmonizer, Decision(item=item, labels=script.gold, reason=script.reason))
    return add_member(founder, user, Role.ANNOTATOR, "B")


def _stand_in(project: Project, part: str, group: Group | None = None) -> Member:
    """An account that can't sign in, and is no member. No person's user name can hold a space."""
    locked = {"is_active": False, "password": make_password(None)}
    user, _ = User.objects.get_or_create(username=f"Model labels ({part})", defaults=locked)
    return Member(project=project, user=user, group=group, harmonizes=group is None)
