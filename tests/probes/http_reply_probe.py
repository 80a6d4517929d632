"""Run the reply reader over bytes, with no socket. The fuzzer uses this too."""

from htmlparse_http import HttpError, Session
from htmlparse_http._connection import Connection
from htmlparse_http._digest import choose_digest
from http_probe import read


class Recording:
    def __init__(self, data, step):
        self.data, self.step, self.at = data, step, 0

    def readinto(self, buffer, size):
        piece = self.data[self.at : self.at + min(size, self.step)]
        buffer[: len(piece)] = piece
        self.at += len(piece)
        return len(piece)

    def write(self, request):
        return len(request)

    def close(self):
        pass


def replay(data, step):
    """Answer every request with `data`, in steps. Give the page or the kind of error."""

    def send(self, target, request, trust):
        head = request.split(b"\r\n")
        assert head.index(b"") == len(head) - 2 and all(min(line) >= 32 for line in head[:-2])
        self._name, self._trust, self.unread, self.remaining = "device", None, b"", -1
        self.stream = Recording(data, step)

    original, Connection.send = Connection.send, send
    try:
        page = Session(auth=("a", "b"), max_body=100_000).get("http://device.invalid/")
        return page.status, page.content_type, page.charset, read(page, step)
    except HttpError as error:
        assert min(str(error)) >= " "
        return error.kind
    finally:
        Connection.send = original


def answer(challenge, cnonce, *request):
    digest = choose_digest(None, [challenge])
    digest._cnonce = cnonce
    return digest.authorization(*request)
