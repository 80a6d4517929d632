"""What `extract` found, as it is shown."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from gateway.hooks import Number

from ._errors import UserError
from ._terminal import to_json

_CURE_IN_PYTHON = re.compile(r"(take rows [^:]*, or )?pass a greater Limits\((\w+)=\.\.\.\)")
_CURE_HERE = r"raise it with --limit \2=N, and in the board's file"


@dataclass(frozen=True)
class Outcome:
    fields: dict[str, Any]
    values: dict[str, Any]
    errors: dict[str, str]  # these also tell of a default that was used, or of an item that failed
    kinds: dict[str, str] = field(default_factory=dict)  # of those errors

    @property
    def failed(self) -> bool:
        return any(
            self.values.get(name) is None
            and (not self._has_default(name) or self.kinds.get(name) == "limit")
            for name in self.errors
        )

    def json(self) -> str:
        return _as_json(self.values)

    def sentences(self) -> Iterator[str]:
        for name, sentence in self.errors.items():
            sentence = _CURE_IN_PYTHON.sub(_CURE_HERE, sentence)
            yield sentence if sentence.startswith(f"{name}:") else f"{name}: {sentence}"

    def _has_default(self, name: str) -> bool:
        spec = self.fields.get(name)
        return isinstance(spec, dict) and "default" in spec


def _as_json(value: Any, indent: str = "") -> str:
    """The gateway's numbers are text, with more digits than a float keeps."""
    if isinstance(value, Number):
        return str(value)
    if isinstance(value, bytes):
        raise UserError('JSON cannot carry "type": "bytes"; use text')
    if isinstance(value, float) and not math.isfinite(value):
        return "null"
    if not value or not isinstance(value, (dict, list, tuple)):
        return to_json(value)
    inner = indent + "  "
    if isinstance(value, dict):
        ends, items = "{}", [f"{to_json(str(k))}: {_as_json(v, inner)}" for k, v in value.items()]
    else:
        ends, items = "[]", [_as_json(item, inner) for item in value]
    return f"{ends[0]}\n{inner}" + f",\n{inner}".join(items) + f"\n{indent}{ends[1]}"
