"""Run the reply reader over bytes, with no socket. The fuzzer uses this too."""

from htmlparse_http import HttpError
from htmlparse_http._digest import choose_digest
from http_probe import Mock, Replaced, new_session, read

_POLLOUT = 4


class Recording:
    """A socket that gives `step` bytes at a time."""

    def __init__(self, data, step):
        self.data, self.step, self.at = data, step, 0

    def take(self, size):
        piece = self.data[self.at : self.at + min(size, self.step)]
        self.at += len(piece)
        return piece

    def readinto(self, buffer, size):
        piece = self.take(size)
        buffer[: len(piece)] = piece
        return len(piece)

    def readline(self, size):
        return self.take(self.data[self.at : self.at + size].find(b"\n") + 1 or size)

    def write(self, request):
        head = bytes(request).split(b"\r\n")
        assert head.index(b"") == len(head) - 2 and all(min(line) >= 32 for line in head[:-2])
        return len(request)

    def close(self, *_):
        pass

    connect = setblocking = close


def replay(data, step):
    """Answer every request with `data`, in steps. Give the page or the kind of error."""
    socket = Mock(
        SOCK_STREAM=1, getaddrinfo=lambda *_: [(2, None)], socket=lambda *_: Recording(data, step)
    )
    poller = Mock(register=lambda *_: None, ipoll=lambda _: [(None, _POLLOUT)])
    session = new_session(auth=("a", "b"), max_body=100_000)
    try:
        with Replaced("htmlparse_http._transport", socket=socket, poll=lambda: poller, Stream=None):
            page = session.get("http://device.invalid/")
        return page.status, page.content_type, page.charset, read(page, step)
    except HttpError as error:
        assert min(str(error)) >= " "
        return error.kind


def answer(challenge, cnonce, *request):
    digest = choose_digest("device", [challenge])
    digest._cnonce = cnonce
    return digest.authorization(*request)
