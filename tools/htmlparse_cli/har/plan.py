"""What a profile must send to get a recording's replies again: its login, and its pages."""

from collections.abc import Hashable, Iterable, Iterator
from typing import Any, NamedTuple

from ._exchange import Exchange
from ._login import is_login_page
from ._matching import identity, last_whole
from ._reader import Recording
from ._redirects import LOST_PATH
from ._requests import Request
from ._secrets import HIDDEN as HIDDEN
from ._visit import Visit
from ._writer import Writer

_MOST_NAMED = 8
_FEWEST_CELLS = 12


class Reading(NamedTuple):
    """A request whose reply may hold values."""

    exchange: Exchange  # its last reply
    replies: tuple[Exchange, ...]  # all of them, if it was repeated
    first: Exchange  # whose tokens came from the login, and not from an earlier poll
    title: str  # safe to show
    may_change: str | None  # why it should not be repeated


class Plan:
    def __init__(self, recording: Recording, password: str | None = None) -> None:
        """With the `password`, a plain hash of it is recognised."""
        self._visit = Visit(recording, password)
        self.recording = recording
        self.secrets = self._visit.secrets
        self.readings = list(self._readings())

    def profile(self, pages: Iterable[tuple[Reading, Request]]) -> dict[str, Any]:
        """Each reading comes with its `fields` and options. The notes are under `comment`."""
        writer = Writer(self._visit)
        profile = writer.profile((reading.first, reads) for reading, reads in pages)
        notes = [*writer.notes, *self.gaps()]
        hidden: dict[str, Any] = self.secrets.hide_in_json({"comment": notes} | profile)
        return hidden

    def gaps(self) -> Iterator[str]:
        """What the recording has, and a profile cannot; and what it lacks."""
        recording, visit = self.recording, self._visit
        own = [each for each in recording.own if each.is_text and each not in visit.logins]
        for each in {identity(each): each for each in own}.values():
            may_log_in = (
                not visit.login and not visit.is_hnap and self.secrets.typed_passwords(each)
            )
            if may_log_in and each.path == LOST_PATH:
                yield (
                    "The login is not shown whole: Safari saves only where its POST led. Record "
                    "it with Firefox or Chrome, or write it as docs/logins.md shows."
                )
            elif not each.is_script_file and (reason := visit.may_change(each)):
                yield f"Left out, as it may change something: {visit.title(each)}; {reason}."
                if may_log_in:
                    yield "That sends a password. If it is the login, see docs/logins.md."
        saved = {identity(each) for each in own if each.body is not None}
        unsaved = [each for each in own if each.succeeded and identity(each) not in saved]
        if titles := [visit.title(each) for each in unsaved if not each.is_script_file]:
            yield f"The browser did not save the reply to {listed(titles)}."
        if others := [it.origin for it in recording.exchanges if it.origin != recording.origin]:
            yield f"Left out, as the device is {recording.origin}: {listed(others)}."
        if recording.is_sanitised and not visit.login:
            yield (
                "Chrome saved this without cookies and Basic or Digest logins. If the device asked "
                'for a password, give it "auth": ["USER", "PASSWORD"].'
            )
        if recording.origin.startswith("https:"):
            yield 'The device uses https: give it "ssl", which `htmlparse fingerprint URL` prints.'

    def _readings(self) -> Iterator[Reading]:
        visit = self._visit
        alike: dict[Hashable, list[Exchange]] = {}
        for each in self.recording.own:
            is_wanted = each not in visit.logins or self._answers_with_values(each)
            if each.is_readable and is_wanted and not is_login_page(each):
                alike.setdefault(identity(each), []).append(each)
        after = visit.login.exchange.number if visit.login else 0
        for group in alike.values():
            first = next((each for each in group if each.number > after), group[0])
            change = None if first in visit.logins else visit.may_change(first)
            yield Reading(last_whole(group), tuple(group), first, visit.title(first), change)

    def _answers_with_values(self, posted: Exchange) -> bool:
        """Whether it is the login, and its reply is a table that no other request got."""
        login, body = self._visit.login, posted.body or b""
        if not login or posted is not login.exchange or body.lower().count(b"<td") < _FEWEST_CELLS:
            return False
        return not any(each.body == body for each in self.recording.own if each is not posted)


def listed(texts: Iterable[str]) -> str:
    unique = list(dict.fromkeys(texts))
    more = len(unique) - _MOST_NAMED
    return ", ".join(unique[:_MOST_NAMED]) + (f", and {more} more" if more > 0 else "")
