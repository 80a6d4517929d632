"""The packed tables and the kernels' shared constants are what tools/tables/ describes."""

import generate


def test_generated_files_are_up_to_date():
    outputs = generate.outputs()
    assert {path.suffix for path in outputs} >= {".bin", ".py"}
    stale = [path.name for path, content in outputs.items() if path.read_bytes() != content]
    assert not stale, "run `make generate`"


def test_no_packed_table_lacks_a_source():
    assert set(generate.LIB.rglob("*.bin")) <= set(generate.outputs())
