"""Which of a project's labels stands for each built-in role, whatever it has been renamed to."""

from functools import cache

from modelling.core.scheme import Scheme, default_scheme


@cache
def _bits() -> dict[str, int]:
    return {label.code: label.bit for label in default_scheme("paragraph").labels}


def labels_of_role(scheme: Scheme, role: str) -> int:
    """A mask: the label that the project began with or, if that is retired, one named like the role."""
    named = sum(label.bit for label in scheme.active if label.code.casefold() == role)
    return scheme.current(_bits()[role]) or named


def roles_by_code(scheme: Scheme) -> dict[str, str]:
    """The role that each label stands for. Where roles were merged, it is that of the label that remained."""
    found = {code: role for role in _bits() for code in scheme.codes(labels_of_role(scheme, role))}
    return found | {
        label.code: role for role, bit in _bits().items() for label in scheme.active if label.bit == bit
    }
