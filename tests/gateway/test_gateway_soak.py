import pytest
from soak import SAFE_HEAP, TROUBLES, soak


@pytest.mark.slow
def test_a_short_soak(compiled, tmp_path):
    # The figure is for a board's 32 bits. With 64, only a heap that grows is a failure.
    outcome = soak(compiled, tmp_path, 100, SAFE_HEAP if compiled.name == "arm" else 2 * SAFE_HEAP)
    assert outcome.failures == []
    assert set(outcome.faults) == set(TROUBLES)
    assert outcome.states > 100
    assert outcome.carried_out > outcome.commands / 2
