"""Short transactions, on a clock that only the work moves."""

import random
from types import SimpleNamespace

import pytest

from annotation.common.actions import transactions


@pytest.fixture
def turns(db, monkeypatch):
    """turns(count, cost) gives each transaction's seconds, where cost(turn, size) says what one takes."""

    def run(count, cost):
        took, written = [], []
        clock = SimpleNamespace(perf_counter=lambda: sum(took), sleep=lambda seconds: None)
        monkeypatch.setattr(transactions, "time", clock)

        def write(chunk):
            written.extend(chunk)
            took.append(cost(len(took), len(chunk)))

        transactions.in_short_transactions(range(count), write)
        assert written == list(range(count))
        return took

    return run


@pytest.mark.parametrize("overhead", [0.001, 0.03, 0.049, 0.2, 1])
@pytest.mark.parametrize("stalled", [0, 3, 15])
def test_chunks_recover_from_a_stall_whatever_a_transaction_costs(turns, overhead, stalled):
    took = turns(10_000, lambda turn, size: 3 * (turn == stalled) + overhead + size / 10_000)
    assert len(took) < 80


def test_chunks_stay_large_where_every_transaction_waits_at_random(turns):
    waits = random.Random(0)
    assert len(turns(2500, lambda turn, size: waits.uniform(0.02, 0.2) + size / 10_000)) < 150


@pytest.mark.parametrize("each", [0.0001, 0.002, 0.02])
def test_turns_stay_short_on_an_idle_machine(turns, each):
    took = turns(3000, lambda turn, size: 0.001 + size * each)
    assert max(took[1:]) < 1.2 * transactions.TURN_SECONDS
