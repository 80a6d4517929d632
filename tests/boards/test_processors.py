"""The library's .mpy files, as they are flashed, on each board's instruction set and frozen."""

import ast
import sys
from pathlib import Path

import pytest
from emulators import cases
from htmlparse_mp import Extractor
from runtimes import ROOT

OWN_CASES = cases.load(Path(__file__).with_name("cases.json"))

every_target = pytest.mark.parametrize("target", cases.TARGETS)


def right_fields(target, chosen):
    """How many were read, given that all of them are right."""
    outcomes = list(zip(chosen, cases.read_all(target, chosen), strict=True))
    wrong = [
        (case.name, case.wrong_fields(it), it) for case, it in outcomes if case.wrong_fields(it)
    ]
    assert not wrong, "\n".join(f"{name}: {fields}: {it!r:.400}" for name, fields, it in wrong)
    return sum(len(it[0]) for _, it in outcomes)


@every_target
def test_our_own_cases(target):
    assert right_fields(target, OWN_CASES) == sum(len(case.fields) for case in OWN_CASES)


@every_target
def test_real_pages_and_small_ones(target, shared):
    chosen = [*cases.load(shared / "cases/pages.json"), *cases.load(shared / "cases/small.json")]
    assert right_fields(target, chosen) == 189


# The Pico takes seconds to load the files for each case, so qemu runs its armv6m code here.
@pytest.mark.parametrize("target", ["arm" if it == "armv6m" else it for it in cases.TARGETS])
@pytest.mark.parametrize(("name", "count"), [("doubtful", 47), ("replies", 43)])
def test_doubtful_pages_and_replies(target, shared, name, count):
    assert right_fields(target, cases.load(shared / f"cases/{name}.json")) == count


@every_target
def test_the_parser_reports_what_it_does_on_cpython(target):
    chosen = [it for it in OWN_CASES if it.name.startswith(("selectors", "broken", "references"))]
    expected = list(cases.read_all("cpython", chosen, "events"))
    assert (b"div", True) in expected[0]
    assert list(cases.read_all(target, chosen, "events")) == expected


def test_our_own_cases_enter_every_kernel():
    """So that a new kernel cannot go untried where there is no ../shared."""
    kernels = {
        (str(path), node.name)
        for path in ROOT.glob("lib/**/*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.FunctionDef)
        and "micropython.viper" in map(ast.unparse, node.decorator_list)
    }
    entered = set()
    sys.setprofile(lambda frame, *_: entered.add((frame.f_code.co_filename, frame.f_code.co_name)))
    try:
        for case in OWN_CASES:
            Extractor(case.fields, **case.options).read(case.page)
    finally:
        sys.setprofile(None)
    assert kernels
    assert not kernels - entered


@pytest.mark.parametrize(
    "outcome",
    [
        ({"a": 2, "b": None}, {"b": "not found"}),
        ({"a": True, "b": None}, {"b": "not found"}),
        ({"b": None}, {"b": "not found"}),
        ({"a": 1, "b": None}, {"a": "too long", "b": "not found"}),
        ({"a": 1, "b": None}, {"b": "too long"}),
        ({"a": 1, "b": None}, {}),
        RuntimeError("it died"),
    ],
)
def test_a_wrong_outcome_counts_as_wrong(outcome):
    case = cases.Case("", b"", {"a": "a", "b": "b"}, {}, {"a": 1}, {"b": "not found"}, [])
    assert not case.wrong_fields(({"a": 1, "b": None}, {"b": "b was not found"}))
    assert case.wrong_fields(outcome)
