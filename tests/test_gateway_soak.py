from soak import BUDGET, TROUBLES, soak


def test_a_short_soak(compiled, tmp_path):
    # On a 64-bit interpreter every object is about twice as large as on a board.
    outcome = soak(compiled, tmp_path, 200, BUDGET if compiled.name == "arm" else 2 * BUDGET)
    assert outcome.failures == []
    assert set(outcome.faults) == set(TROUBLES)
    assert outcome.states > 200
