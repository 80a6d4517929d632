"""Answer a 401: choose between Basic and Digest."""

from ._base import const
from ._exchange import refusal

if False:
    from ._connection import Connection
    from ._reply import ReplyHeaders
    from ._session import Session

_MAX_CHALLENGES = const(2)  # the second only if it calls the first one's nonce stale


def accept_challenge(
    session: "Session", connection: "Connection", reply: "ReplyHeaders", answered: int
) -> bool:
    """Adopt the scheme that a 401 asks for, and tell whether another try could succeed."""
    lines = reply.get(b"www-authenticate", [])
    offer = b"".join(lines).lower()
    if b"digest" in offer:
        from ._digest import choose_digest

        digest = choose_digest(connection, lines)
        if digest:
            session._scheme = digest
            return not answered or digest.stale and answered < _MAX_CHALLENGES
    if offer and b"basic" not in offer:
        error = refusal(connection, 401, "asks for a login other than Basic or Digest")
        error.kind = "unsupported"
        raise error
    # A device that has just refused a Digest must not be handed the password in the clear.
    untried = session._scheme is not True and not answered
    session._scheme = True
    return untried
