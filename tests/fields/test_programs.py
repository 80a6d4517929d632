"""Fields compile to plain data on one machine, and link on another."""

import json

import pytest
import runtimes
from every_locator import FIELDS, PAGE, VALUES

NUMBERS = {
    "plain": {"css": "#a", "type": "float"},
    "scaled": {"css": "#a", "type": "float", "scale": 0.1},
    "watts": {"css": "#b", "type": "int", "si_unit": "W"},
    "seconds": {"css": "#c", "type": "seconds"},
    "hex": {"css": "#d", "type": "int", "base": 16},
    "matched": {"css": "#b", "match": "([a-zA-Z]+)$"},
    "mapped": {"css": "#d", "map": {"1f": 2.5}, "type": "float"},
    "absent": {"css": "[title=é]", "default": [1]},
    "spilt": {"css": "p", "attr": "id", "split": ",", "part": 0},
    "json": {"json": "a", "fields": {"b": {"json": "b", "type": "int"}}},
    "path": {"js": "a", "path": "b", "fields": {"c": {"json": "c"}}},
    "typed": {"css": "input", "attr": "value", "default": None},
}
NUMBERS_PAGE = b"<p id=a>-39.5 dB<p id=b>2 kW<p id=c>1 h<p id=d>1f"
NUMBERS_VALUES = {
    "plain": -39.5,
    "scaled": pytest.approx(-3.95),
    "watts": 2000,
    "seconds": 3600,
    "hex": 31,
    "matched": "kW",
    "mapped": 2.5,
    "absent": [1],
    "spilt": "a",
    "json": None,
    "path": None,
    "typed": None,
}


@pytest.fixture(scope="module")
def desktop():
    with runtimes.start("cpython") as started:
        yield started


def compiled(runtime, fields):
    return runtime.call("program_probe.compiled", fields)[0]


@pytest.mark.parametrize(
    "fields, page, values", [(FIELDS, PAGE, VALUES), (NUMBERS, NUMBERS_PAGE, NUMBERS_VALUES)]
)
def test_a_program_reads_alike_wherever_it_was_compiled(desktop, runtime, fields, page, values):
    assert runtime.call("program_probe.read", compiled(desktop, fields), page) == values
    assert desktop.call("program_probe.read", compiled(runtime, fields), page) == values


def test_compiling_leaves_the_fields_as_they_were_and_gives_the_same_again():
    from htmlparse_fields._compile.program import compile_fields
    from htmlparse_mp import Limits

    fields = json.loads(json.dumps({**FIELDS, **NUMBERS}))
    program = compile_fields(fields, Limits())
    assert fields == {**FIELDS, **NUMBERS}
    assert json.loads(json.dumps(program)) == program == compile_fields(fields, Limits())


def test_compiling_loads_nothing_of_the_engine_and_reports_at_every_field(runtime):
    with runtime.fresh() as fresh:
        _, modules, steps = fresh.call("program_probe.compiled", FIELDS)
    assert {name.split(".")[0] for name in modules} == {"_compile", "_values", "_late"}
    assert steps >= len(FIELDS)


def test_a_program_for_other_limits_or_another_version_is_refused(runtime):
    program = compiled(runtime, {"x": "a > b"})
    newer = json.dumps({**json.loads(program), "version": -1})
    for text, limits in (program, {"depth": 255}), (newer, {}):
        with pytest.raises(runtimes.Raised, match="compiled for another"):
            runtime.call("program_probe.read", text, b"", **limits)


@pytest.mark.parametrize("name", [*FIELDS, *NUMBERS])
def test_a_program_lists_all_that_linking_it_loads(desktop, micropython, name):
    program = compiled(desktop, {name: {**FIELDS, **NUMBERS}[name]})
    with micropython.fresh() as fresh:
        listed, unlisted, late = fresh.call("program_probe.loaded", program, PAGE, True)
    assert listed and not [module for module in listed if module.startswith("_compile")]
    assert (unlisted, late) == ([], [])


@pytest.mark.parametrize(
    "name, modules",
    [
        ("spilt", set()),
        ("plain", {"plain"}),
        ("watts", {"exact", "plain", "prefixes", "written"}),
        ("seconds", {"exact", "durations", "written"}),
    ],
)
def test_shaping_loads_just_what_it_needs(desktop, runtime, name, modules):
    program = compiled(desktop, {name: NUMBERS[name]})
    with runtime.fresh() as fresh:
        listed, unlisted, late = fresh.call("program_probe.loaded", program, NUMBERS_PAGE)
    readers = {it.split(".")[1] for it in listed if it.startswith("_values.")} - {"shape_builder"}
    assert (readers, unlisted, late) == (modules, [], [])
