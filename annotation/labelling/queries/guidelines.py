from msgspec import Struct

from annotation.labelling.queries.context import Precedent, examples
from annotation.models.projects import Member
from modelling.core.scheme import Scheme


class SchemeChange(Struct):
    version: int
    note: str


class Guidelines(Struct):
    scheme: Scheme
    examples: dict[str, list[Precedent]]  # by label code
    changes: list[SchemeChange]  # newest first


def guidelines(member: Member) -> Guidelines:
    versions = member.project.scheme_versions.filter(number__gt=1).order_by("-number")
    changes = [SchemeChange(*row) for row in versions.values_list("number", "note")]
    return Guidelines(member.project.scheme, examples(member), changes)
