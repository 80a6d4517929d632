"""The first release's manual, called as a program may: with every argument by its name."""

import htmlparse_http as http
import htmlparse_mp as mp
from gateway import hooks

PAGE = b"<a href=/log>Log</a>"


def fields(board_file):
    limits = mp.Limits(chunk=64, name=32, value=99, capture=999, depth=9, columns=8, results=999)
    buffers = mp.Buffers(limits=limits)
    extractor = mp.Extractor(
        fields={"a": "a"},
        limits=None,
        charset="utf-8",
        script=False,
        on_field=None,
        on_row=None,
        buffers=buffers,
        parse_float=float,
        passwords=True,
    )
    extractor.feed(chunk=PAGE)
    found = [extractor.done, extractor.close(), extractor.read(source=PAGE), extractor.errors]
    mp.unload(buffers=buffers)
    loaded = mp.Limits.load(path=board_file)
    return found + [mp.extract(source=PAGE, fields={"a": "a"}, limits=loaded), loaded.value]


def parser():
    seen = []

    def on_start(name, attrs):
        seen.extend((attrs.get(name=b"href"), attrs.raw(name=b"no", default=1), attrs.items()))
        seen.extend((it.depth, it.start, it.end))
        seen.append(it.implied or it.self_closing or it.truncated or it.reference)

    unused = dict.fromkeys("on_end on_text on_comment on_doctype on_stray limits".split())
    it = mp.Parser(on_start=on_start, tags=["a"], recover=True, **unused)
    it.read(source=PAGE)
    it.reset()
    it.feed(chunk=b"<p>")
    it.stop()
    it.close()
    return seen


def urls():
    url = http.split_url(url="http://u:p@h:81/a?q#f")
    return [
        (url.scheme, url.user, url.password, url.host, url.port, url.path, url.query, url.fragment),
        http.join_url(base="http://h/a/b", reference="c"),
        http.encode_form(fields={"a": "b c"}),
        http.quote(text="a/ b", safe="/"),
        http.unquote(text="%41"),
    ]


def session(url):
    it = http.Session(
        auth=None, headers={}, timeout=9, deadline=9, ssl=None, on_wait=None, max_body=999
    )
    with it.get(url=url, headers=None) as page:
        seen = [page.status, page.url, page.content_type, page.charset]
        seen.append(page.readinto(buffer=bytearray(1)))
    http.unload()
    try:
        it.post(url=url + "absent", data={}, headers=None)
    except http.HttpError as error:
        return seen + [error.kind, error.status, dict(it.cookies)]


def arithmetic():
    total = hooks.total(numbers=[hooks.Number(text="1.50"), 2])
    return str(total), float(total), hooks.rate(memory={}, name="a", counter=1)
