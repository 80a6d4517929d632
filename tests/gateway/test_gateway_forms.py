"""A form goes back as a browser would send it, for a login and for an action."""

import email

import pytest
from gateway_support import Commanded
from standin_devices import Device, Reply

FORM = b"<form method=post action=/save>"
LATIN = b"<meta charset=iso-8859-1>"


class Recorder(Device):
    def answer(self, request):
        return self.pages.get((request.method, request.path), "<title>Saved</title>")


@pytest.fixture
def send(runtime, tmp_path):
    """Gives the request that the form led to, or else the problem."""

    def send(page, data=(), value="ON", use="action", **more):
        request = {"path": "/in/form", "form": "form", "data": data, **more}
        entry = {"login": [request]}
        if use == "action":
            kind, value = ("switch", value) if "${value}" in str(data) else ("button", "PRESS")
            entry = {"actions": {"it": {"type": kind, "requests": [request]}}}
        with Recorder({("GET", "/in/form"): page}) as device:
            gateway = Commanded(runtime, tmp_path, url=device.url, fields={"t": "title"}, **entry)
            outcome = gateway.act("it", value) if use == "action" else gateway.poll()
        sent = [it for it in device.requests[1:] if it.path != "/"]
        assert len(sent) == (not outcome.get("problem")), outcome
        return sent[0] if sent else outcome["problem"]

    return send


both = pytest.mark.parametrize("use", ["login", "action"])


@both
def test_every_control_goes_back_in_order(send, use):
    page = b"""<input name=early value=0 form=f><form id=f method=post action=/save>
        <input type=hidden name=t value="a&#10;+&amp;"><input name=dns value=1>
        <input name=limit value="5"><input type=checkbox name=on checked>
        <input type=checkbox name=off><input type=radio name=r value=a checked>
        <input type=radio name=r value=b checked><input type=password name=key value="p&#10;w">
        <select name=s><option>x<option selected> y z </select><input name=dns value=2>
        <select name=m multiple><option selected>1<option>2<option selected>3</select>
        <textarea name=note>\na\nb\r\nc</textarea><input name=no disabled>
        <fieldset disabled><input name=nor></fieldset><input type=reset name=reset>
        <button type=button name=help>?</button><button name=go value=Save>Save</button>
        <input type=file name=up><input type=hidden name=_charset_></form>
        <input name=late value=9 form=f><form><input name=other></form>"""
    assert send(page, {"limit": "7", "extra": "1"}, use=use).body == (
        "early=0&t=a%0D%0A%2B%26&dns=1&limit=7&on=on&r=b&key=pw&s=y+z&dns=2&m=1&m=3"
        "&note=a%0D%0Ab%0D%0Ac&go=Save&up=&_charset_=UTF-8&late=9&extra=1"
    )


BOX = b"<input type=checkbox name=c value=yes>"
TWIN = b"<input type=hidden name=c value=0><input type=checkbox name=c value=1 checked>"
GROUP = b"".join(
    b"<input type=checkbox name=c value=%s>" % it for it in (b"1 checked", b"2", b"3 checked")
)
RADIOS = b"<input type=radio name=c value=ON><input type=radio name=c value=OFF checked>"
BUTTONS = b"<input type=submit name=wipe value=Wipe><input type=submit name=b value=Save>"
TWICE = b"<input name=c value=1><input name=c value=2>"


@pytest.mark.parametrize(
    ("controls", "data", "value", "body"),
    [
        (BOX, {"c": "${value}"}, "ON", "c=yes"),
        (BOX.replace(b">", b" checked>"), {"c": "${value}"}, "OFF", ""),
        (TWIN, {"c": "${value}"}, "ON", "c=0&c=1"),
        (TWIN, {"c": "${value}"}, "OFF", "c=0"),
        (TWIN, {"c": None}, "OFF", "c=0&c=1"),
        (BOX + TWIN[33:], {"c": "yes"}, "ON", "c=yes"),
        (GROUP, [["c", None], ["c", "${value}"], ["c", None]], "ON", "c=1&c=2&c=3"),
        (GROUP, [["c", "${value}"], ["c", None], ["c", None]], "OFF", "c=3"),
        (RADIOS, {"c": "${value}"}, "ON", "c=ON"),
        (TWICE, [["c", None], ["c", "${value}"]], "ON", "c=1&c=ON"),
        (b"<select name=c multiple></select>", [["c", "1"], ["c", "2"]], "ON", "c=1&c=2"),
        (b"<input name=c disabled><input name=d>", {"c": "1"}, "ON", "c=1&d="),
        (BUTTONS, {}, "ON", ""),
        (BUTTONS + b"<input name=d>", {"b": "Save"}, "ON", "b=Save&d="),
        (b"<input type=submit name=go>", {}, "ON", "go=Submit"),
        (b"<input type=submit name=go value>", {}, "ON", "go="),
        (b"<button name=go>Save</button>", {}, "ON", "go="),
        (b"<input type=odd name=c value='a\nb'>", {}, "ON", "c=ab"),
        (b"<input type=image name=go>", {}, "ON", "go.x=0&go.y=0"),
    ],
)
def test_only_the_named_control_changes(send, controls, data, value, body):
    assert send(FORM + controls, data, value).body == body


@pytest.mark.parametrize(
    ("controls", "cause"),
    [(BOX, "no checkbox or radio"), (RADIOS, "no checkbox or radio"), (TWICE, "2 controls named")],
)
def test_an_action_sets_no_control_to_what_it_cannot_hold(send, controls, cause):
    assert cause in send(FORM + controls, {"c": "maybe"})
    assert send(FORM + controls, {"c": "maybe"}, use="login").body == "c=maybe"


def test_a_null_that_could_mean_any_checkbox_sends_nothing(send):
    assert "a pair for each" in send(FORM + GROUP, [["c", None], ["c", "2"]])


@both
@pytest.mark.parametrize(
    ("head", "value", "typed", "body"),
    [
        (b"", "ü".encode() + b"&euro;", "é", "a=%C3%BC%E2%82%AC&b=%C3%A9"),
        (b"", b"\xfc", "e", "a=%FC&b=e"),
        (LATIN, b"\xfc&euro;&#1078;", "éж", "a=%FC%80%26%231078%3B&b=%E9%26%231078%3B"),
        (b"<meta charset=windows-1251>", b"\xe6", "ж", "a=%E6&b=%E6"),
        (b"<meta charset=gb2312>", b"\xb2\xe5", "e", "a=%B2%E5&b=e"),
    ],
)
def test_text_is_sent_in_the_pages_charset(send, use, head, value, typed, body):
    page = head + FORM + b"<input name=a value='" + value + b"'><input name=b>"
    assert send(page, {"b": typed}, use=use).body == body


def test_accept_charset_comes_before_the_pages(send):
    page = LATIN + b"<form method=post accept-charset=UTF-8><input name='\xe4' value='\xfc'>"
    assert send(page, {"b": "é"}).body == "%C3%A4=%C3%BC&b=%C3%A9"


@both
def test_a_long_input_is_sent_whole(send, use):
    page = FORM + b"<input type=hidden value='" + b"x&amp;" * 750 + b"' name=state><input name=a>"
    assert send(page, use=use).form == {"state": "x&" * 750, "a": ""}


@both
@pytest.mark.parametrize(
    ("page", "cause"),
    [
        (FORM + b"<textarea name=a>" + b"x" * 1500 + b"</textarea>", '"a" could not be read whole'),
        (FORM + b"<input name=a value=" + b"x" * 9000 + b">", "limits.results"),
        (FORM + b"<input name=a value=1>" * 600, "limits.results"),
        (FORM + b"<input name=" + b"x" * 1500 + b">", "could not be read whole"),
        (b"<form action=/" + b"x" * 1500 + b">", "could not be read whole"),
        (b"<meta charset=x-unheard-of>" + FORM + b"<input name=a value=&euro;>", "x-unheard-of"),
        (Reply(FORM + b"<input name=a>", 200, {"Content-Length": 99}), "closed the connection"),
        (Reply(b"<p></p>" + FORM + b"<input name=a><inp", 200, {"Content-Length": None}), "cut"),
        (b"<p>No form", "finds no form"),
    ],
    ids=lambda it: it if isinstance(it, str) else "",
)
def test_a_form_that_was_not_read_whole_is_not_sent(send, use, page, cause):
    assert cause in send(page, use=use)


@both
@pytest.mark.parametrize(
    ("page", "path"),
    [
        (
            b"<base target=x><base href=/cgi/><base href=/no/><form method=post action=go>",
            "/cgi/go",
        ),
        (b"<base href=/cgi/><form method=post>", "/in/form"),
        (LATIN + b"<form method=post action=' \xe4?\xe4\n'>", "/in/%C3%A4?%E4"),
        (b"<form method=post action=..\\save>", "/save"),
        (FORM + b"<button formaction=/other>", "/other"),
    ],
)
def test_a_form_goes_where_a_browser_sends_it(send, use, page, path):
    request = send(page, use=use)
    assert (request.method, request.path) == ("POST", path)
    assert request.headers["Referer"].endswith("/in/form")


def test_an_action_takes_the_forms_method_and_a_login_posts(send):
    page = b"<form action=/save?old><input name=a value=1>"
    assert send(page)[:2] == ("GET", "/save?a=1")
    assert send(page, method="POST")[:2] == send(page, use="login")[:2] == ("POST", "/save?old")


def test_a_form_keeps_its_enctype(send):
    controls = b"<input name=a value=----FormBoundary0><input type=file name=f><input name=b>"
    request = send(b"<form method=post enctype=multipart/form-data>" + controls, {"b": "x y"})
    head = f"Content-Type: {request.headers['Content-Type']}\r\n\r\n"
    parts = email.message_from_string(head + request.body).get_payload()
    assert [
        (it.get_param("name", header="content-disposition"), it.get_filename(), it.get_payload())
        for it in parts
    ] == [("a", None, "----FormBoundary0"), ("f", "", ""), ("b", None, "x y")]
    request = send(b"<form method=post enctype=text/plain><input name=b>", {"b": "x y"})
    assert (request.headers["Content-Type"], request.body) == ("text/plain", "b=x y\r\n")
