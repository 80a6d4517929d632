"""Where a token that the browser sent had come from, so that a profile can get a fresh one."""

import re
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from ._exchange import Exchange
from ._locating import Field, field_for
from ._matching import identity
from ._parameters import Parameter, in_query, words
from ._secrets import is_redacted

_REPLIES_SEARCHED = 200


class Tokens:
    def __init__(self, exchanges: list[Exchange], can_repeat: Callable[[Exchange], bool]) -> None:
        self._exchanges = exchanges
        self._can_repeat = can_repeat
        self._count: dict[str, int] = defaultdict(int)
        self.fields: dict[Exchange, dict[str, Field]] = defaultdict(dict)  # that each must read

    def trace(self, token: Parameter, sender: Exchange) -> tuple[str, Exchange | None] | None:
        """The variable that stands for it, and the request that must come before."""
        if is_redacted(token.value):
            return None
        earlier = [each for each in self._exchanges if each.number < sender.number]
        for each in reversed(earlier):
            for name, value in each.cookies_set.items():
                if value == token.value and re.fullmatch(r"[\w.-]+", name):
                    return f"${{cookie.{name}}}", each if self._can_repeat(each) else None
        own = identity(sender)
        # The first to have it handed it out; later pages only repeat it.
        for each in earlier[-_REPLIES_SEARCHED:]:
            if each.is_text and identity(each) != own:
                field = _in_headers(each, token.value) or field_for(each, token.value)
                if field and self._can_repeat(each):
                    return self.add(each, token.name, field), each
        return None

    def add(self, source: Exchange, name: str, field: Field) -> str:
        fields = self.fields[source]
        known = next((known for known, other in fields.items() if other == field), None)
        if not known:
            known = "_" + ("_".join(words(name)) or "token")
            self._count[known] += 1
            known += f"_{self._count[known]}" if self._count[known] > 1 else ""
            fields[known] = field
        return f"${{{known}}}"


def _in_headers(exchange: Exchange, token: str) -> dict[str, Any] | None:
    for name, value in exchange.headers:
        if value == token:
            return {"header": name}
    for parameter in in_query(re.sub("[?;/]", "&", exchange.headers.get("location"))):
        if parameter.value == token and re.fullmatch(r"\w+", parameter.name):
            return {"header": "Location", "match": f"{parameter.name}=([^&;/]+)"}
    steps = re.sub(r"^\w+://[^/]*|\?.*", "", exchange.headers.get("location")).split("/")
    if token in steps and steps[0] == "":
        before = "[^/]*/" * (steps.index(token) - 1)
        return {"header": "Location", "match": f"^(?:\\w+://[^/]*)?/{before}([^/?]+)"}
    return None
