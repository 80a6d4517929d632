"""A recording as a visit to a device: where it logged in, and what of a request may be shown."""

import re

from ._changes import bare_paths, may_change
from ._exchange import Exchange
from ._login import logins
from ._parameters import Parameter
from ._reader import Recording
from ._requests import literal, path_of
from ._secrets import Secrets, is_token, is_user

_PLAIN = re.compile(r"[^\W\d]{0,16}(?: [^\W\d]+)?|\d{1,3}|/[\w./-]*|[a-z]{2}[-_][A-Za-z]{2}|\d\.\d")
_LONGEST_TITLE = 100


class Visit:
    def __init__(self, recording: Recording, password: str | None) -> None:
        self.exchanges = recording.own
        self.password = password
        self.secrets = Secrets(recording.exchanges, password)
        self.logins = {it.exchange: it for it in logins(self.exchanges, self.secrets)}
        # The user may have mistyped the password at first.
        tries = sorted(self.logins.values(), key=lambda it: 0 < it.exchange.status < 400)
        self.login = tries[-1] if tries else None
        self.is_hnap = any(each.request_headers.all("hnap_auth") for each in self.exchanges)
        self._polled = bare_paths(self.exchanges)

    def may_change(self, exchange: Exchange) -> str | None:
        return may_change(exchange, self._polled)

    def title(self, exchange: Exchange) -> str:
        """The request, with what tells it from the others of its path."""
        # What sets something may set a secret, under any name.
        is_change = exchange not in self.logins and self.may_change(exchange)

        def shown(parameter: Parameter) -> str:
            is_set = is_change and parameter in exchange.parameters
            return "..." if is_set else self.shown(exchange, parameter)

        title = f"{exchange.method} {path_of(exchange, shown)}"
        plain = [it for it in exchange.in_body if self.is_plain(exchange, it)]
        if is_change:
            plain = [it._replace(value="") for it in plain]
        if body := ", ".join(filter(None, ("=".join(filter(None, it[:2])) for it in plain))):
            title += f" with {body}"
        title = self.secrets.hide(title)
        return title if len(title) <= _LONGEST_TITLE else title[:_LONGEST_TITLE] + "..."

    def shown(self, exchange: Exchange, parameter: Parameter) -> str:
        return literal(parameter.value) if self.is_plain(exchange, parameter) else "..."

    def is_plain(self, exchange: Exchange, parameter: Parameter) -> bool:
        """Whether its value may be written out."""
        secrets, value = self.secrets, parameter.value
        if not value:
            return True
        if parameter in secrets.typed_passwords(exchange) or is_token(parameter):
            return False
        if secrets.is_in(value) or parameter.name and value in secrets.passwords:
            return False
        if login := self.logins.get(exchange):
            # What else a login sends may be the password, in a disguise that is not known here.
            is_doubted = parameter in exchange.parameters and not _PLAIN.fullmatch(value)
            if parameter == login.user or is_doubted and not login.page_has(value):
                return False
        return not is_user(parameter)
