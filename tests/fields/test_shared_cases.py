"""The model-labelled fields of real devices' pages and replies, and the small troublesome pages."""

import pytest
import shared_cases
from fields_support import outcome

CASES = [
    pytest.param(case, id=f"{name}-{case['name']}")
    for name in shared_cases.FILES
    for case in shared_cases.load(name)
]


@pytest.mark.parametrize("case", CASES or [pytest.param(None, id="absent")])
def test_case(shared, runtime, case):
    values, errors = outcome(runtime, case["body"], case["fields"], **case.get("options", {}))
    shared_cases.check(case, values, errors)
