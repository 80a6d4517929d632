"""JSON agrees with Python's `json`, breaks safely, and takes no heap for what is not wanted."""

import re
from random import Random

import json_documents as documents
import pytest
from fields_support import outcome

LIMITS = {"results": 1 << 20}


def sample(seed):
    random = Random(seed)
    text = documents.written(random, documents.document(random))
    root = documents.parsed(text)
    return random, text, {f"f{n}": documents.steps(random, root) for n in range(5)}


def expected(text, paths):
    root = documents.parsed(text)
    return {name: documents.follow(root, steps) for name, steps in paths.items()}


def read(runtime, text, paths, size):
    fields = {name: {"json": documents.path(steps)} for name, steps in paths.items()}
    return outcome(runtime, text, fields, (size,), limits=LIMITS)


def has_gap(value):
    return any(map(has_gap, value)) if isinstance(value, list) else value is None


def test_paths_agree_with_json(runtime):
    whole = 0
    for seed in range(60):
        random, text, paths = sample(seed)
        values, errors = read(runtime, text, paths, random.choice([1, 5, 256]))
        assert values == expected(text, paths), seed
        assert set(errors) == {name for name in values if has_gap(values[name])}, seed
        whole += len(values) - len(errors)
    assert whole > 100


def test_paths_into_a_script_agree_with_json(runtime):
    for seed in range(30):
        random, text, paths = sample(seed)
        fields = {name: {"js": "d", "path": documents.path(steps)} for name, steps in paths.items()}
        sizes = (random.choice([1, 5, 256]),)
        values, _ = outcome(runtime, f"<script>d = {text}</script>", fields, sizes, limits=LIMITS)
        assert values == expected(text, paths), seed


def test_a_cut_body_gives_the_right_value_or_an_error(runtime):
    lost = 0
    for seed in range(20):
        random, text, paths = sample(seed)
        right, data = expected(text, paths), text.encode()
        for _ in range(4):
            values, errors = read(runtime, data[: random.randrange(len(data))], paths, 256)
            for name in (name for name in values if values[name] != right[name]):
                assert values[name] is None and name in errors, seed
                lost += 1
    assert lost > 50


@pytest.mark.parametrize("blank", ["null", "NaN", "undefined", ""])
def test_a_blanked_number_fails_in_its_place(runtime, blank):
    number = re.compile(r"-7|2423989663")
    for seed in range(15):
        _, text, paths = sample(seed)
        # A last item that is left out looks like a trailing comma.
        text = re.sub(rf"({number.pattern})(?=\s*\])", "3", text)
        values, _ = read(runtime, number.sub(blank, text), paths, 256)
        assert values == expected(number.sub("null", text), paths), seed


UNWANTED = (
    rb"""{"id": 1, "t\u00e9": "a\"\n\ud83d\ude00", "v": [1.5, {"w": null}], /* c */ x: 'y'},"""
)
LONG = b'"' + b"long " * 100 + b'": "' + b"long " * 100 + b'",'


@pytest.mark.parametrize(
    "start, middle, end, path",
    [
        (b'{"log": [', UNWANTED, b'], "w": 5}', "w"),
        (b'{"a": {', UNWANTED[1:-2] + b"," + LONG, b'"w": 5}}', "a.w"),
        (b'{"a": [', UNWANTED * 3, b'], "w": 5}', "a[999999]"),
    ],
)
def test_unwanted_members_allocate_nothing(micropython, start, middle, end, path):
    fields = {"x": {"json": path}, "w": {"any": [{"json": "w"}, {"json": "a.w"}]}}
    values = micropython.call("allocation_probe.locked", fields, start, middle * 3, end, 7)
    assert values["w"] == "5"


def test_ten_megabytes_take_no_more_than_ten_kilobytes(micropython):
    fields = {"w": {"json": "w", "type": "int"}, "id": {"json": "log[0].id"}}
    sizes = 10_000, 10_000_000
    small, large = micropython.call(
        "allocation_probe.allocated", fields, b'{"log": [', UNWANTED * 3, b'], "w": 5}', sizes
    )
    assert large[0] == {"w": 5, "id": "1"}
    assert large[1] <= small[1]


def test_rows_that_are_passed_on_take_no_more_heap(micropython):
    fields = {"x": {"json": "$", "fields": {"id": {"json": "id"}, "v": {"json": "v[0]"}}}}
    early, late = micropython.call(
        "allocation_probe.live_at_rows", fields, b"[", UNWANTED, b"]", [50, 1000]
    )
    assert late - early < 512


def test_the_stack_of_an_rp2040_is_enough(compiled):
    """It holds 27 plain calls, and the program needs some of them."""
    text = b'{"r": [{"s": [{"v": "&minus;1\\u00b0C|2"}]}]}'
    inner = {"json": "s", "fields": {"v": {"json": "v", "split": "|", "part": 0, "type": "int"}}}
    for page, field in (text, {"json": "r"}), (b"<script>d=%s;" % text, {"js": "d", "path": "r"}):
        fields = {"x": {**field, "fields": {"s": inner}}}
        values = compiled.call("allocation_probe.with_calls_left", fields, page, 22)
        assert values == {"x": [{"s": [{"v": -1}]}]}
