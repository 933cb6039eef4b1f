from io import BytesIO

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from annotation.common.actions.projects import mark_stale
from annotation.manuscripts.actions import matches
from annotation.models.projects import Role
from annotation.models.suggestions import Suggestion
from tests.support.documents.manuscripts import JATS, OTHER_JATS, PARAGRAPHS, ROLES, TITLE, upload, word_file
from tests.support.team import Team, run_jobs

UNMATCHED, DOUBTFUL = 3, 13


@pytest.fixture
def team(db):
    return Team(kind="paragraph")


@pytest.fixture
def items(team):
    upload(team.manager, {"published.xml": JATS, "manuscript.docx": word_file()})
    return list(team.project.items.order_by("id").values_list("id", flat=True))


def shown(person):
    (row,) = person.get("manuscripts/").json()["results"]
    return [(p["role"], p["origin"]) for p in person.get(f"manuscripts/{row['id']}/").json()["paragraphs"]]


def reasons(report, failed):
    return " ".join(remark["reason"] for remark in report["remarks"] if remark["failed"] == failed)


def test_confident_matches_are_gold_and_the_rest_is_queued(team, items):
    gold = {i: role for i, (role, origin) in enumerate(shown(team.manager)) if origin == "aligned"}
    assert gold == {i: role for i, role in enumerate(ROLES) if i not in (UNMATCHED, DOUBTFUL)}
    assert sorted(team.a.next(10)) == [items[UNMATCHED], items[DOUBTFUL]]
    assert team.project.documents.get().title.lower() == TITLE.lower()


def test_the_same_files_again_add_nothing_and_a_namesake_is_kept(team, items):
    report = upload(team.manager, {"published.xml": JATS, "manuscript.docx": word_file()})
    assert ("already aligned" in reasons(report, failed=False), team.project.items.count()) == (
        True,
        len(items),
    )
    upload(team.manager, {"manuscript.docx": word_file(PARAGRAPHS[4:9])})
    assert team.project.documents.count() == 2


def test_xml_finds_its_manuscript_later_and_among_others(team):
    geese = [("body", "Birds that cross oceans cannot land to rest, as is well known.")]
    upload(team.manager, {"a.docx": word_file(geese)})
    upload(
        team.manager,
        {"1.docx": word_file(PARAGRAPHS[:4]), "2.docx": word_file(PARAGRAPHS[4:])},
        one_manuscript="true",
    )
    assert "16 of 18 paragraphs labelled, 1 to review" in reasons(
        upload(team.manager, {"x.xml": JATS}), failed=False
    )


def test_bad_files_get_a_message_and_no_labels(team):
    report = upload(team.manager, {"m.docx": word_file(), "other.xml": OTHER_JATS, "bad.docx": b"plain text"})
    assert "different article" in reasons(report, failed=True)
    assert sorted(name for r in report["remarks"] if r["failed"] for name in r["names"]) == [
        "bad.docx",
        "other.xml",
    ]
    assert not team.project.items.exclude(gold=None).exists()


@pytest.mark.parametrize("joined", ["true", "false"])
def test_its_tables_join_a_project_that_the_same_person_manages(team, joined):
    upload(team.manager, {"m.docx": word_file()}, one_manuscript=joined)
    upload(team.manager, {"plain.docx": word_file(PARAGRAPHS[:6])})
    tabled, plain = (
        f"manuscripts/{document.id}/tables/" for document in team.project.documents.order_by("id")
    )
    tables = Team("tables")
    assert team.manager.post(tabled, project="tables").status_code == 400
    tables.join(team.manager.user.username, Role.MANAGER)
    assert team.a.post(tabled, project="tables").status_code == 403
    assert team.manager.post(tabled, project=team.project.slug).status_code == 400
    assert "No Word file with tables" in team.manager.post(plain, project="tables").json()["detail"]
    for _ in range(2):
        assert team.manager.post(tabled, project="tables").status_code == 202
        run_jobs()
    (table,) = tables.a.post("next/", count=5).json()["items"]
    assert (table["rows"][0], table["label"]) == (["Iodide", "Yield"], "Table 1")
    assert dict(PARAGRAPHS)["caption"] == f"Table 1. {table['caption']}"


def test_a_review_gives_and_takes_gold(team, items):
    (match,) = team.harmonizer.get("alignments/").json()["results"]
    assert [piece for piece, differs in match["published"] if differs][-1].endswith("outlook")
    assert team.harmonizer.post("alignments/", item=items[DOUBTFUL], right=True).status_code == 204
    team.harmonizer.post("alignments/", item=items[0], right=False)
    assert shown(team.manager)[DOUBTFUL] == ("heading", "aligned")
    assert sorted(team.b.next(10)) == [items[0], items[UNMATCHED]]
    assert team.harmonizer.get("alignments/").json()["results"] == []
    assert (
        team.join("second", Role.HARMONIZER).post("alignments/", item=items[0], right=True).status_code == 409
    )


def test_a_threshold_moves_only_unreviewed_and_undecided_matches(team, items):
    def heading():
        return next(r for r in team.manager.get("alignments/thresholds/").json() if r["role"] == "heading")

    team.manager.post("alignments/thresholds/", role="heading", value=0.2)
    assert (heading()["labelled"], heading()["doubtful"]) == (6, 0)
    team.manager.post("alignments/thresholds/", role="heading", value=0.9)
    assert (heading()["labelled"], heading()["doubtful"]) == (5, 1)
    for item, right in ((items[DOUBTFUL], False), (items[7], True)):
        team.harmonizer.post("alignments/", item=item, right=right)
    team.manager.post("alignments/thresholds/", role="heading", value=0.2)
    assert heading()["labelled"] == 5
    assert 0.5 < heading()["fitted"] < 1
    team.harmonizer.post("gold/", item=items[5], labels=["body"])
    team.manager.post("alignments/thresholds/", role="abstract", value=1)
    assert shown(team.manager)[5] == ("body", "harmonized")
    assert team.manager.post("alignments/thresholds/", role="poem", value=0.5).status_code == 400


def test_pages_of_matches_rise_in_similarity_and_miss_none(team, items):
    found, after = [], ""
    while after is not None:
        page = team.manager.get("alignments/", show="all", limit=5, after=after).json()
        found, after = (
            found + [(match["similarity"], match["item"]) for match in page["results"]],
            page["next"],
        )
    assert (found, len(found)) == (sorted(set(found)), len(items) - 1)


def test_a_group_learns_nothing_of_what_is_queued_for_it(team, items):
    team.project.items.update(evaluation=False)
    Suggestion.objects.update_or_create(item_id=items[DOUBTFUL], defaults={"labels": 32, "confidence": 0.9})
    both = team.join("both", Role.ANNOTATOR, "A")
    team.project.members.filter(user=both.user).update(manages=True)
    assert shown(team.manager)[DOUBTFUL] == ("heading", "suggested")
    assert shown(both)[DOUBTFUL] == shown(team.a)[DOUBTFUL] == ("", "")
    assert both.get("alignments/").json()["results"] == []
    assert sum(role["doubtful"] for role in both.get("alignments/thresholds/").json()) == 0
    assert both.post("alignments/", item=items[DOUBTFUL], right=True).status_code == 404
    assert team.a.get("alignments/").status_code == 403
    document = team.project.documents.get().id
    assert b'"unlabelled">3. Summary' in both.get(f"manuscripts/{document}/outline/").content


def test_what_is_left_goes_through_groups_harmonizer_and_agreement(team, items):
    for person, role in ((team.a, "heading"), (team.b, "body")):
        person.next(10)
        assert person.label(items[UNMATCHED], "other", "body").status_code == 400
        person.label(items[UNMATCHED], "other")
        person.label(items[DOUBTFUL], role)
    team.harmonizer.post("gold/", item=items[DOUBTFUL], labels=["heading"])
    assert [shown(team.manager)[i] for i in (UNMATCHED, DOUBTFUL)] == [
        ("other", "agreed"),
        ("heading", "harmonized"),
    ]
    assert team.manager.get("agreement/").json()["groups"]["A"]["labels"]["heading"]["f1"] == 1


def test_a_threshold_leaves_a_returned_paragraph_to_the_groups(team, items):
    assert (
        team.harmonizer.post("gold/", item=items[5], verdict="return", reason="Look again.").status_code < 300
    )
    for value in (1, 0.2):
        team.manager.post("alignments/thresholds/", role="abstract", value=value)
    assert team.project.items.get(id=items[5]).status == "open"
    assert items[5] in team.a.next(10)


def test_of_two_thresholds_that_are_saved_at_once_the_later_is_refused(team, items, monkeypatch):
    def save(value):
        return team.manager.post("alignments/thresholds/", role="heading", value=value)

    def while_a_colleague_saves(*arguments, **options):
        monkeypatch.undo()
        assert save(0.99).status_code == 204
        matches.in_short_transactions(*arguments, **options)

    monkeypatch.setattr(matches, "in_short_transactions", while_a_colleague_saves)
    assert "is now 0.99" in save(0.2).json()["detail"]
    assert team.project.thresholds.get().value == 0.99
    assert team.project.items.get(id=items[DOUBTFUL]).status == "open"


def test_a_verdict_that_cannot_take_effect_is_refused(team, items):
    def judge(right):
        return team.harmonizer.post("alignments/", item=items[DOUBTFUL], right=right)

    for person, role in ((team.a, "heading"), (team.b, "body")):
        person.next(10)
        person.label(items[DOUBTFUL], role)
    assert "The groups disagree" in judge(True).json()["detail"]
    team.harmonizer.post("gold/", item=items[DOUBTFUL], labels=["body"])
    assert (judge(True).status_code, judge(False).status_code) == (409, 204)
    assert shown(team.manager)[DOUBTFUL] == ("body", "harmonized")


def test_a_renamed_role_still_gets_its_gold(team):
    assert team.manager.send("patch", "scheme/labels/8/", code="citation").status_code < 300
    upload(team.manager, {"published.xml": JATS, "manuscript.docx": word_file()})
    assert shown(team.manager)[-2:] == [("citation", "aligned")] * 2
    assert (
        b"<ref-list>" in team.manager.get(f"manuscripts/{team.project.documents.get().id}/outline/").content
    )


@pytest.mark.parametrize(
    "note", ["* Isolated after two hours at reflux.", "Values are means of two runs each."]
)
def test_notes_inside_a_published_caption_are_no_caption(team, note):
    xml = JATS.replace(b"brine.</p></caption>", f"brine.</p><p>{note}</p></caption>".encode())
    upload(
        team.manager,
        {"p.xml": xml, "m.docx": word_file([*PARAGRAPHS[:13], ("other", note), *PARAGRAPHS[13:]])},
    )
    assert shown(team.manager)[12:14] == [("caption", "aligned"), ("other", "aligned")]


def test_the_full_xml_replaces_a_partial_one_and_not_the_reverse(team):
    partial = JATS[: JATS.index(b"<body>")].replace(b"abstract>", b"notes>") + b"</article>"
    upload(team.manager, {"m.docx": word_file(), "partial.xml": partial})
    assert shown(team.manager)[5] == ("body", "aligned")
    first = team.project.items.order_by("id").first().id
    team.harmonizer.post("alignments/", item=first, right=False)

    assert "in place of partial.xml" in reasons(upload(team.manager, {"full.xml": JATS}), failed=False)
    assert "so that one stays" in reasons(upload(team.manager, {"partial.xml": partial}), failed=True)
    assert "different article" in reasons(upload(team.manager, {"other.xml": OTHER_JATS}), failed=True)
    gold = {i: role for i, (role, origin) in enumerate(shown(team.manager)) if origin == "aligned"}
    assert gold == {i: role for i, role in enumerate(ROLES) if i not in (0, UNMATCHED, DOUBTFUL)}


def test_the_same_text_under_another_name_is_not_queued_twice(team):
    data = word_file()
    for files in ({"a.docx": data, "b.docx": data}, {"final.docx": data}):
        assert "same text as a-" in reasons(upload(team.manager, files), failed=False)
    assert team.project.items.count() == len(PARAGRAPHS)


def test_its_tables_go_by_gold_roles(team):
    note = "Every yield was measured on the next morning by a second chemist."
    paragraphs = [*PARAGRAPHS[:13], ("body", note), *PARAGRAPHS[13:]]
    upload(team.manager, {"m.docx": word_file(paragraphs)})
    items = list(team.project.items.order_by("id").values_list("id", flat=True))
    for index, role in ((10, "body"), (13, "other")):
        team.harmonizer.post("gold/", item=items[index], labels=[role])
    tables = Team("tables")
    tables.join(team.manager.user.username, Role.MANAGER)
    team.manager.post(f"manuscripts/{team.project.documents.get().id}/tables/", project="tables")
    run_jobs()
    (table,) = tables.a.post("next/").json()["items"]
    assert (table["section"], table["notes"]) == ("2. Results", [note])


def test_nothing_speaks_of_tables(team, items, tmp_path):
    label, export = team.a.page("label/").text, team.manager.page("export/").text
    assert "not a paragraph" in label
    assert not any(words in label for words in ("not a table", "image is missing"))
    assert "per table" not in export
    assert "its image" not in team.manager.page("items/").text
    [item] = team.a.next()
    assert team.a.label(item, cannot_label="not-a-paragraph").status_code == 201

    listed = b"".join(team.manager.get("export/", format="csv").streaming_content)
    assert listed.decode("utf-8-sig").startswith("id,document,paragraph,text,gold,")
    call_command("export", "--project", "patents", "--format", "xlsx", "--output", tmp_path / "e.xlsx")
    book = openpyxl.load_workbook(BytesIO((tmp_path / "e.xlsx").read_bytes()))
    assert not {"table", "caption", "header_rows"} & {cell.value for sheet in book for cell in sheet[1]}

    other = Team("other", kind="paragraph")
    upload(other.manager, {"manuscript.docx": word_file()})
    other.manager.client.post(
        f"/api{other.manager.root}labels/", {"files": SimpleUploadedFile("e.csv", listed)}
    )
    run_jobs()
    assert other.project.items.exclude(gold=None).count() == len(items) - 2
    assert "lists labels" in reasons(
        upload(Team("tables").manager, {"e.xlsx": (tmp_path / "e.xlsx").read_bytes()}), False
    )


def test_a_renamed_role_is_still_suggested(team):
    team.manager.send("patch", "scheme/labels/8/", code="citation")
    upload(team.manager, {"manuscript.docx": word_file()})
    team.project.items.update(evaluation=False)
    mark_stale(team.project)
    run_jobs()
    assert shown(team.manager)[-2:] == [("citation", "suggested")] * 2
