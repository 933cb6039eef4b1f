from typing import Annotated

import msgspec
import pytest

from modelling.core.wording import fault_in


class Row(msgspec.Struct, forbid_unknown_fields=True):
    size: Annotated[int, msgspec.Meta(le=9)]


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("[{", "it is not valid JSON in UTF-8"),
        ("{}", "it has the wrong kind of value"),
        ("[{}]", "[0] lacks the field 'size'"),
        ('[{"size": 1, "sise": 1}]', "[0] has the unknown field 'sise'"),
        ('[{"size": 10}]', "[0].size must be at most 9"),
        ('[{"size": "big"}]', "[0].size has the wrong kind of value"),
    ],
)
def test_a_fault_in_json_is_told_plainly(text, fault):
    with pytest.raises(msgspec.DecodeError) as caught:
        msgspec.json.decode(text, type=list[Row])
    assert fault_in(caught.value) == fault
