"""Read fields in a runtime, and insist that the chunk size makes no difference."""

SIZES = (1, 7, 256)


def outcome(runtime, page, fields, sizes=SIZES, **options):
    if isinstance(page, str):
        page = page.encode()
    first, *others = runtime.call("fields_probe.outcomes", page, fields, sizes, options)
    for size, other in zip(sizes[1:], others, strict=True):
        assert other == first, f"chunks of {size} differ from chunks of {sizes[0]}"
    return first


def value(runtime, page, field, **options):
    values, errors = outcome(runtime, page, {"x": field}, **options)
    assert errors == {}
    return values["x"]


def error(runtime, page, field, **options):
    values, errors = outcome(runtime, page, {"x": field}, **options)
    assert values == {"x": None}
    assert errors["x"].startswith("x: ")
    return errors["x"]
