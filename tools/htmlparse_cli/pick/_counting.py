"""How many entities a profile makes in Home Assistant, with the values that it reads now."""

from typing import Any

from ._edits import as_dict
from ._profile import Json, Profile


def count_entities(profile: Profile, values: Json) -> int:
    fields = profile.fields().items()
    count = sum(_of_field(as_dict(it), values.get(n)) for n, it in fields if not n.startswith("_"))
    return count + sum(map(_of_action, filter(None, profile.actions.values())))


def _of_field(spec: Json, value: Any) -> int:
    if spec.get("publish") is False:
        return 0
    spec = next((spec | it for it in map(as_dict, spec.get("any", ())) if "fields" in it), spec)
    if "fields" not in spec:
        return sum(_of_field({}, item) for item in value) if isinstance(value, list) else 1
    columns = {name: as_dict(it) for name, it in spec["fields"].items() if name != spec.get("key")}
    records = value.values() if isinstance(value, dict) else ()  # those with no key get none
    return sum(_of_field(it, (row or {}).get(n)) for row in records for n, it in columns.items())


def _of_action(action: Json) -> int:
    each = action.get("each", 1)
    return len(each) if isinstance(each, list) else each if isinstance(each, int) else 0
