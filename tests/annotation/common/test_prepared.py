from annotation.common.queries.prepared import prepared
from annotation.models.items import Item
from annotation.models.projects import Member


def test_it_is_written_once_for_each_shape_and_gives_the_rows_as_they_now_are(team):
    first, second, third = team.add(3)
    built = []

    @prepared
    def statuses(project, left_out, *, count):
        built.append(count)
        items = Item.objects.filter(project=project).exclude(id__in=left_out).order_by("id")
        return items.values_list("id", "status", "evaluation")[:count]

    assert statuses(team.project.id, [], count=1) == [(first, "open", False)]
    assert statuses(team.project.id, [first], count=1) == [(second, "open", False)]
    Item.objects.update(status="held")
    assert statuses(team.project.id, [second], count=2) == [(first, "held", False), (third, "held", False)]
    assert statuses(team.project.id, [second], count=1) == [(first, "held", False)]
    assert statuses(team.project.id + 1, [second], count=1) == []
    assert built == [1, 1, 2]


def test_models_and_their_relations_are_those_of_the_orm(team, django_assert_num_queries):
    def members(slug):
        return Member.objects.filter(project__slug=slug).select_related("project", "group").order_by("id")

    def fields(member):
        rows = [member, member.project, member.group]
        return [row and [repr(getattr(row, f.attname)) for f in row._meta.concrete_fields] for row in rows]

    Member.objects.update(restored_roles={"manages": True})
    expected = list(map(fields, members("patents")))
    with django_assert_num_queries(1):
        assert list(map(fields, prepared(members)("patents"))) == expected
    assert len(expected) == 4
