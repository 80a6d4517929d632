"""Which requests ask for the same thing, though their times, tokens and passwords differ."""

import re
from collections.abc import Hashable, Iterable
from urllib.parse import unquote

from ._exchange import Exchange
from ._parameters import Parameter, as_json
from ._secrets import is_credential

UNKNOWN = "UnknownToTheRecording"  # stands for a variable that only a live login would give
_SHRUNK = 4


def identity(exchange: Exchange) -> Hashable:
    action = exchange.request_headers.get("soapaction")
    kind = re.match(r"[a-z]+_(?=[^=&]+=*$)", exchange.query)  # ?login_SECRET, and then ?ct_TOKEN
    return exchange.method, exchange.path, action, kind and kind[0], frozenset(_telling(exchange))


def answer_to(asked: Exchange, exchanges: Iterable[Exchange]) -> Exchange | None:
    """The closest request, and of those the last that shows more than a login page."""
    steps = map(re.escape, unquote(asked.path).split(UNKNOWN))
    path = re.compile("[^/]*".join(steps))
    ranks = {
        each: (likeness, each.is_readable, not each.password_inputs)
        for each in exchanges
        if each.method == asked.method and each.status and path.fullmatch(unquote(each.path))
        if (likeness := _likeness(asked, each))
    }
    best = max(ranks.values(), default=None)
    return last_whole([each for each in ranks if ranks[each] == best]) if ranks else None


def last_whole(alike: list[Exchange]) -> Exchange:
    """Once a session has lapsed, a device answers the same request with a few words."""
    sizes = [len(each.body or b"") for each in alike]
    least = max(sizes) // _SHRUNK
    return next(it for it, size in zip(alike[::-1], sizes[::-1], strict=True) if size >= least)


def _likeness(asked: Exchange, recorded: Exchange) -> float:
    """1 if they are alike, and 0 if the reply to one says nothing of the other."""
    unknown = {it.name for it in asked.parameters if UNKNOWN in it.value}
    unknown |= {it.name for it in recorded.parameters if is_credential(it)}
    ours, theirs = ({it for it in _telling(x) if it.name not in unknown} for x in (asked, recorded))
    actions = {each.request_headers.get("soapaction").strip('"') for each in (asked, recorded)}
    if len(actions - {""}) > 1 and UNKNOWN not in "".join(actions):
        return 0
    if ours == theirs:
        return 1
    # A body may list several things to get, as HNAP's does. Each has its own place in the reply.
    if as_json(asked.request_body) is not None and not any(it.value for it in ours ^ theirs):
        shared = {it for it in ours & theirs if not it.value}
        return len(shared) / (len(ours) + 1)
    return 0


def _telling(exchange: Exchange) -> list[Parameter]:
    given = exchange.parameters
    # JSON-RPC numbers its calls. An id among a call's own arguments lies deeper.
    calls = [it.within for it in given if it.name == "method"]
    numbers = {("id", within[:depth]) for within in calls for depth in range(len(within) + 1)}
    return [
        it for it in given if not (it.defeats_caches or is_credential(it) or it[::2] in numbers)
    ]
