"""What a config can compute for a login or a request, and how its mistakes are named."""

import base64
import hashlib
import hmac
import json
import random
import re
import time
from decimal import Decimal

import pytest
from computed_logins import BEARER, BearerApi
from gateway_support import Commanded
from runtimes import Raised
from standin_devices import (
    PASSWORD,
    STATUS,
    STATUS_FIELDS,
    USER,
    Device,
    FormDevice,
    Guarded,
    PostDevice,
    Reply,
)

GOOD = {"values": {"power": 219, "total": Decimal("9876543.21")}, "errors": {}}
SECRET = PASSWORD.encode()
STATUS_PAGE = [{"path": "/status", "fields": STATUS_FIELDS}]


class Answering(Guarded):
    def __init__(self, answer=lambda _: STATUS):
        super().__init__()
        self.answer = answer


@pytest.fixture
def gateway(runtime, tmp_path):
    """Starts a stand-in, and gives it with a device that is built from a plan."""
    started = []

    def start(device, runtime=runtime, **entry):
        started.append(device.__enter__())
        entry = {"url": device.url, "auth": [USER, PASSWORD], **entry}
        return device, Commanded(runtime, tmp_path, **entry)

    yield start
    for device in started:
        device.__exit__()


@pytest.fixture
def computed(gateway):
    """What the device receives for each template."""

    def compute(templates, **entry):
        data = {str(at): template for at, template in enumerate(templates)}
        device, polled = gateway(
            Answering(), pages=[{"data": data, "fields": STATUS_FIELDS}], **entry
        )
        assert polled.poll() == GOOD
        return [device.requests[0].form[name] for name in data]

    return compute


FUNCTIONS = {
    "${sha1:${password}}": hashlib.sha1(SECRET).hexdigest(),
    "${hex:${password}}": SECRET.hex(),
    "${unhex:C3a4}": "ä",
    "${unbase64:w6Q}|${unbase64:w6Q=}|${hex:${unbase64:-_8}}": "ä|ä|fbff",
    "${base64:${unhex:${sha1:a}}}": base64.b64encode(hashlib.sha1(b"a").digest()).decode(),
    "${hex:${utf16:aä€😀}}": "aä€😀".encode("utf-16-le").hex(),
    "${upper:aä}${lower:BÄ}": "AäbÄ",
    "${xml:<a b='&'>}": "&#60;a b=&#39;&#38;&#39;&#62;",
    "${hmac_md5:${raw:a,b},c,d}": hmac.new(b"a,b", b"c,d", "md5").hexdigest(),
    "${or:${cookie.absent},${header.Absent},third}": "third",
    "$${user}": "${user}",
    # RFC 2202 and RFC 4231, case 2; and RFC 6070.
    "${hmac_md5:Jefe,what do ya want for nothing?}": "750c783e6ab0b503eaa86e310a5db738",
    "${hmac_sha1:Jefe,what do ya want for nothing?}": "effcdf6ae5eb2fa2d27416d5f184df9c259a7c79",
    "${hmac_sha256:Jefe,what do ya want for nothing?}": (
        "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843"
    ),
    "${pbkdf2_sha1:password,salt,2}": "ea6c014dc72d6f8ccd1ed92ace1d41f0d8de8957",
}


def test_each_function(computed):
    assert dict(zip(FUNCTIONS, computed(FUNCTIONS), strict=True)) == FUNCTIONS


def test_hashes_agree_with_cpythons_around_each_blocks_end(computed, runtime):
    rng, expected = random.Random(1), {}
    for size in (0, 1, 55, 56, 63, 64, 65, 130):
        key, text = rng.randbytes(size), rng.randbytes(130 - size)
        both = f"${{unhex:{key.hex()}}},${{unhex:{text.hex()}}}"
        for name in ("md5", "sha1", "sha256"):
            expected[f"${{hmac_{name}:{both}}}"] = hmac.new(key, text, name).hexdigest()
        for name in ("sha1", "sha256"):
            rounds, length = rng.randint(1, 9), rng.randint(1, 64)
            derived = hashlib.pbkdf2_hmac(name, key, text, rounds, length)
            expected[f"${{pbkdf2_{name}:{both},{rounds},{length}}}"] = derived.hex()
    assert computed(expected) == list(expected.values())
    with runtime.fresh() as without_md5:
        without_md5.call("device_probe.lose_md5")
        expected = {it: expected[it] for it in expected if "md5" in it}
        assert computed(expected, runtime=without_md5) == list(expected.values())


def test_a_hash_that_cannot_be_supplied_is_named_with_the_cure(gateway, runtime):
    with runtime.fresh() as fresh:
        fresh.call("device_probe.lose_md5")
        entry = {"cookies": {"a": "${sha1:a}"}, "fields": STATUS_FIELDS}
        device, polled = gateway(Answering(), runtime=fresh, **entry)
        assert polled.poll()["problem"] == "this firmware has no sha1: install a standard build"
    assert device.requests == []


def test_the_time_and_nonces(computed):
    before = time.time()
    seconds, ms, *random_ones = computed(
        ["${time:s}", "${time:ms}", "${nonce:31}", "${nonce:31}", "${digits:128}"]
    )
    assert int(before) <= int(seconds) <= int(ms) / 1000 <= time.time()
    assert re.fullmatch(r"([0-9a-f]{31}) (?!\1)[0-9a-f]{31} \d{128}", " ".join(random_ones))


def test_a_long_pbkdf2_feeds_the_watchdog_and_is_remembered(gateway, runtime):
    cookies = {"key": "${pbkdf2_sha256:${password},salt,12800}"}
    device, polled = gateway(Answering(), cookies=cookies, deadline=150, fields=STATUS_FIELDS)
    first, second = (runtime.call("device_probe.waits_of_a_poll", 2) for _ in range(2))
    assert first >= 100  # which at 2 seconds each is past the deadline
    key = hashlib.pbkdf2_hmac("sha256", SECRET, b"salt", 12800).hex()
    assert [it.cookies for it in device.requests] == [{"key": key}] * 2
    assert second < 100


@pytest.mark.parametrize(
    ("template", "sent", "problem"),
    [
        ("${pbkdf2_sha1:a,b,${n}}", "300001", "PBKDF2 takes from 1 to 300000 rounds"),
        ("${pbkdf2_sha1:a,b,${n}}", "9" * 500, "PBKDF2 takes from 1 to 300000 rounds"),
        ("${pbkdf2_sha1:a,b,1,${n}}", "65", "PBKDF2 takes from 1 to 64 bytes"),
        ("${unhex:${n}}", "abc", "${unhex:...} was given text that it cannot take"),
        ("${unbase64:${n}}", "a!bc", "${unbase64:...} was given text that it cannot take"),
        ("${literal:${n}}", '1,"admin":true', "${literal:...} was given text that it cannot take"),
    ],
    ids=lambda it: it[:20],
)
def test_what_a_function_cannot_take_is_not_sent(gateway, template, sent, problem):
    login = [{"fields": {"n": "p"}}, {"json": {"a": template}}]
    device, polled = gateway(Answering(lambda _: f"<p>{sent}</p>"), login=login, pages=STATUS_PAGE)
    assert (polled.poll()["problem"], len(device.requests)) == (problem, 1)


def test_a_named_value_stands_twice_and_is_new_for_each_request(gateway):
    def answer(request):
        nonce, signature = request.headers["X-Signature"].split(":")
        is_right = signature == hmac.new(SECRET, nonce.encode(), "sha256").hexdigest()
        return STATUS if is_right and request.path == f"/?n={nonce}" else Reply("", 403)

    entry = {
        "let": {"a_signature": "${hmac_sha256:${password},${once}}", "once": "${nonce:16}"},
        "headers": {"X-Signature": "${once}:${a_signature}"},
        "pages": [{"path": "/?n=${once}"}, {"path": "/?n=${once}", "fields": STATUS_FIELDS}],
    }
    device, polled = gateway(Answering(answer), **entry)
    assert [polled.poll(), polled.poll()] == [GOOD] * 2
    assert len({it.path for it in device.requests}) == 4
    assert gateway(Answering(answer), auth=[USER, "wrong"], **entry)[1].poll()["kind"] == "auth"


def test_a_logins_named_value_lasts_as_long_as_its_session(gateway):
    login = [{"path": "/in?${mine}", "let": {"mine": "${nonce:16}"}}]
    pages = [{"path": "/in?${mine}", "fields": STATUS_FIELDS}]
    device, polled = gateway(Answering(), login=login, pages=pages)
    assert [polled.poll(), polled.poll()] == [GOOD] * 2
    assert [it.path for it in device.requests] == [device.requests[0].path] * 3


def test_a_hook_gets_arguments_and_the_variables_that_the_docs_list(gateway, tmp_path):
    (tmp_path / "mine.py").write_text(
        "import json\ndef show(variables, *given): return json.dumps([variables, given])"
    )
    page = "<p>7</p><form method=post><input name=csrf value=c></form>" + STATUS
    login = [
        {"fields": {"n": {"css": "p", "type": "int"}, "absent": "#no"}},
        {
            "form": "form",
            "let": {"named": "${header.X-Token}"},
            "data": {"a": "${hook.show:8,${raw:a,b},${password},}"},
        },
    ]
    device = Answering(lambda _: Reply(page, 200, {"X-Token": "t"}))
    device, polled = gateway(device, hook="mine", login=login, pages=STATUS_PAGE)
    assert polled.poll() == GOOD
    variables, given = json.loads(device.requests[2].form["a"])
    assert given == ["8", "a,b", PASSWORD, ""]
    assert variables == {
        **{"origin": device.url, "user": USER, "password": PASSWORD, "n": 7, "absent": None},
        **{"named": "t", "header.x-token": "t", "form": {"csrf": "c"}, "form.csrf": "c"},
    }


@pytest.mark.parametrize("method", ["POST", "PUT", "PATCH", "DELETE"])
def test_no_value_changes_the_structure_of_a_json_body(gateway, method):
    password = '","admin":true,"\\\n\x7f€😀${user}'
    fixed = {"list": [1, -2.5, True, None, [], {}], 'a "key"': "ä"}
    body = {**fixed, "in": [{"p": "<${password}>"}], "${user}": "${literal:12}"}
    page = {"method": method, "json": body, "fields": STATUS_FIELDS}
    device, polled = gateway(Answering(), auth=[USER, password], pages=[page])
    assert polled.poll() == GOOD
    [sent] = device.requests
    assert (sent.method, sent.headers["Content-Type"]) == (method, "application/json")
    assert json.loads(sent.body) == {**fixed, "in": [{"p": f"<{password}>"}], USER: 12}


@pytest.mark.parametrize("challenge", [None, "Bearer", 'Bearer error="invalid_token"'])
def test_a_bearer_token(gateway, challenge):
    api, polled = gateway(BearerApi(), **BEARER)
    api.challenge = challenge
    good = {"values": {"limit": 100, "on": False}, "errors": {}}
    assert ([polled.poll(), polled.poll()], api.attempts) == ([good] * 2, 1)
    api.sessions.clear()
    assert (polled.poll(), api.attempts) == (good, 2)
    api.sessions.clear()
    api.password = "changed"
    outcomes = [polled.poll(60) for _ in range(3)]
    assert ({it["kind"] for it in outcomes}, api.attempts) == ({"auth"}, 3)
    assert "rejected the user name or password" in outcomes[0]["problem"]
    sent = {(it.path, it.headers.get("Authorization", "")[:6]) for it in api.requests}
    assert sent == {("/api/login", ""), ("/api/settings", "Bearer")}


def test_put_and_patch_send_typed_values(gateway):
    def action(method, name, **more):
        request = {"path": "/api/settings", "method": method, "json": {name: "${value}"}}
        return {"state": name, "requests": [request], **more}

    actions = {
        "limit": action("PUT", "limit", type="number", min=0, max=100, step="0.5"),
        "on": action("PATCH", "on", type="switch", values={"ON": True, "OFF": False}),
    }
    api, polled = gateway(BearerApi(), **BEARER, actions=actions)
    assert [polled.act("limit", "7.5")["kind"], polled.act("on", "ON")["kind"]] == ["done"] * 2
    assert api.writes == [("PUT", '{"limit":7.5}'), ("PATCH", '{"on":true}')]


def test_headers_are_fields(gateway):
    def answer(request):
        if request.path == "/":
            return Reply("", 302, {"Location": "/status", "X-On-The-Way": "1"})
        return Reply(STATUS, 200, {"x-uptime": "12 s", "X-Odd": 'a"\\\tä#b', "X-Empty": ""})

    fields = {
        "uptime": {"header": "X-Uptime", "type": "int"},
        "way": {"header": "X-On-The-Way", "type": "bool"},
        "odd": {"any": [{"header": "X-No"}, {"header": "X-Odd", "split": "#", "part": 0}]},
        "empty": {"header": "X-Empty", "type": "int"},
        "absent": {"header": "X-No"},
        "power": STATUS_FIELDS["power"],
    }
    device, polled = gateway(Answering(answer), fields=fields)
    outcome = polled.poll()
    found = {"uptime": 12, "way": True, "odd": 'a"\\\tä', "power": 219}
    assert outcome["values"] == {**found, "empty": None, "absent": None}
    assert outcome["errors"]["absent"] == "absent: the answer has no such header"
    device.answer = lambda _: STATUS
    assert polled.poll()["values"] == {**dict.fromkeys(fields), "power": 219}


class OneUseTokens(Guarded):
    """Each reply has the token for the next request, in a header and in its body."""

    def answer(self, request):
        if request.path == "/in":
            self.attempts += 1
            if request.form != {"password": self.password}:
                return "no"
        elif request.headers["X-Token"] != self.nonce:
            return Reply("", 403)
        return Reply(f"<b>{self.new_nonce()}</b>{STATUS}", 200, {"X-Token": self.nonce})


@pytest.mark.parametrize(
    ("variable", "fields"),
    [("header.X-Token", {}), ("_t", {"_t": "b"}), ("_t", {"_t": {"header": "X-Token"}})],
    ids=["a header", "the body", "a header's field"],
)
def test_a_token_that_changes_with_every_reply(gateway, variable, fields):
    login = {"path": "/in", "data": {"password": "${password}"}, "expect": "b", "fields": fields}
    device, polled = gateway(
        OneUseTokens(),
        login=[login],
        headers={"X-Token": "${%s}" % variable},  # noqa: UP031
        pages=[{"path": "/a", "fields": fields}, {"fields": {**fields, **STATUS_FIELDS}}],
        actions={"go": {"type": "button", "requests": [{"method": "PUT", "fields": fields}]}},
    )
    assert [polled.poll(), polled.poll()] == [GOOD] * 2
    assert (polled.act("go")["kind"], polled.poll(), device.attempts) == ("done", GOOD, 1)
    device.new_nonce()
    assert (polled.poll(), device.attempts) == (GOOD, 2)
    device.new_nonce()
    device.password = "changed"
    assert (polled.poll()["kind"], polled.poll(60)["kind"], device.attempts) == ("auth", "auth", 3)


def test_a_header_cannot_be_split_by_a_devices_text(gateway):
    login = [{"fields": {"t": {"js": "t"}}}]
    device = Answering(lambda _: r"<script>var t = 'a\r\nX-Evil: 1'</script>" + STATUS)
    device, polled = gateway(device, login=login, headers={"X-T": "${t}"}, pages=STATUS_PAGE)
    polled.poll()
    assert not any("X-Evil" in it.headers for it in device.requests)


@pytest.mark.parametrize(
    ("expect", "reply", "kind"),
    [
        ({"json": "ok"}, '{"ok": true}', None),
        ({"json": "ok"}, '{"ok": false}', "auth"),
        ({"json": "ok"}, '{"ok": null}', "auth"),
        ({"json": "ok"}, '{"pad": "', "truncated"),
        ({"json": "code", "map": {"0": True}}, '{"code": 0}', None),
        ({"json": "code", "map": {"0": True}}, '{"code": 7}', "auth"),
        ("#welcome", "<p id=welcome>Hello</p>", None),
        ("#welcome", "<p>Wrong</p>", "auth"),
        ("#welcome", Reply("", 503), "status"),
        ({"header": "X-Session"}, Reply("", 200, {"X-Session": "a"}), None),
        ({"header": "X-Session"}, "", "auth"),
    ],
    ids=str,
)
def test_the_poll_goes_on_only_after_what_a_login_expects(gateway, expect, reply, kind):
    device = Device({"/in": reply, "/status": STATUS})
    device, polled = gateway(device, login=[{"path": "/in", "expect": expect}], pages=STATUS_PAGE)
    assert polled.poll().get("kind") == kind
    assert [it.path for it in device.requests] == ["/in"] + ["/status"] * (kind is None)


def problem_of(polled):
    """Once the gateway has given up."""
    polled.poll()
    problem = polled.poll()["problem"]
    assert PASSWORD not in problem
    return problem


@pytest.mark.parametrize("login_page", [{"login_page": "[type=password]"}, {}], ids=str)
@pytest.mark.parametrize("expect", [{"expect": "title"}, {}], ids=str)
def test_a_wrong_input_name_is_told_from_a_wrong_password(gateway, login_page, expect):
    def problem(name, password):
        data = {name: "${user}", "loginPassword": "${password}"}
        login = [{"path": "/", "form": "[name=loginform]", "data": data, **expect}]
        entry = {"login": login, "pages": STATUS_PAGE, "auth": [USER, password], **login_page}
        return problem_of(gateway(FormDevice({"/status": STATUS}), **entry)[1])

    named = problem("usr", PASSWORD)
    assert 'has no input "usr", but has' in named and "loginName, loginPassword" in named
    assert "check auth" not in named
    assert "check auth" in problem("loginName", "wrong")


def test_a_wrong_input_name_is_named_where_no_form_is_fetched(gateway):
    login = [{"path": "/in", "data": {"pasword": "${password}"}}]
    _, polled = gateway(PostDevice({"/status": STATUS}, "/in"), login=login, pages=STATUS_PAGE)
    assert 'has no input "pasword", but has password' in problem_of(polled)


def test_a_form_that_is_not_found_is_named_and_costs_no_attempt(gateway):
    login = [{"path": "/?key=k", "form": "#signin", "data": {"loginPassword": "${password}"}}]
    device, polled = gateway(FormDevice(), login=login, pages=STATUS_PAGE)
    assert problem_of(polled) == f'the "form" selector finds no form on {device.url}/'
    assert device.attempts == 0


@pytest.mark.parametrize(
    ("place", "page", "is_login"),
    [
        ("/login.htm", "<script src=app.js></script>", True),
        ("/index.htm", "<form><INPUT name=p TYPE = 'Password'></form>", True),
        ("/asleep.htm", "<p>Good night", False),
        ("/login.htm", STATUS, False),
    ],
)
def test_a_redirect_to_a_login_that_the_config_lacks(gateway, place, page, is_login):
    device = Device({"/status": Reply("", 302, {"Location": place}), place: page})
    device, polled = gateway(device, pages=STATUS_PAGE)
    problem = f'the device redirects to a login page, {device.url}{place}: give it a "login"'
    assert [polled.poll().get("problem") for _ in range(2)] == [problem if is_login else None] * 2


@pytest.mark.parametrize(
    ("page", "is_login", "requests"),
    [
        ("<form><input type=password name=p></form>", True, 4),
        ("<p>Good night", False, 3),
        (STATUS.replace("Total", "Sum") + "<input type=password>", False, 2),
    ],
)
def test_a_login_page_in_place_of_the_page(gateway, page, is_login, requests):
    device, polled = gateway(Device({"/status": page}), pages=STATUS_PAGE)
    problem = 'the device asks for a password: give it a "login"' if is_login else None
    assert [polled.poll().get("problem") for _ in range(2)] == [problem] * 2
    assert len(device.requests) == requests


def test_an_action_whose_answer_says_false_has_failed(gateway):
    request = {"path": "/go", "method": "POST", "expect": {"json": "ok"}}
    actions = {"go": {"type": "button", "requests": [request]}}
    device, polled = gateway(Device(), fields=STATUS_FIELDS, actions=actions)
    for word, kind in (("false", "failed"), ("true", "done")):
        device.pages["/go"] = f'{{"ok": {word}}}'
        assert polled.act("go")["kind"] == kind


@pytest.mark.parametrize("value", ["true", '"a"', "0", "false", "null", '""'])
def test_a_request_with_an_if(gateway, value):
    login = [{"fields": {"more": {"json": "more"}}}, {"if": "more", "path": "/status"}]
    device = Device({"/": f'{{"more": {value}}}', "/status": STATUS})
    device, polled = gateway(device, login=login, pages=STATUS_PAGE)
    assert (polled.poll(), len(device.requests)) == (GOOD, 2 + (value in ("true", '"a"', "0")))


@pytest.mark.parametrize(
    ("request_", "expected"),
    [
        ({"data": "${hmac_md5:a}"}, "write ${hmac_md5:KEY,TEXT}"),
        ({"data": "${pbkdf2_sha1:a,b}"}, "PASSWORD,SALT,ROUNDS"),
        ({"data": "${pbkdf2_sha1:a,b,300001}"}, "300000"),
        ({"data": "${pbkdf2_sha1:a,b,0}"}, "300000"),
        ({"data": "${pbkdf2_sha1:a,b,1,65}"}, "64"),
        ({"data": "${time}"}, "write ${time:s}"),
        ({"data": "${time:h}"}, "write ${time:s} or ${time:ms}"),
        ({"data": "${nonce:129}"}, "from 1 to 128"),
        ({"data": "${sha512:a}"}, 'unknown function "sha512"'),
        ({"data": "${hex:" * 5 + "}" * 5}, 'name a part in "let"'),
        ({"data": "${header.X Y}"}, "a header's name is one word"),
        ({"let": {"a": "${b}", "b": "${a}"}}, "this value needs itself"),
        ({"let": {"password": "a"}}, 'cannot be named "password"'),
        ({"json": {}, "data": "a"}, '"json" does not go with'),
        ({"data": {"a": {"b": 1}}}, 'a JSON body goes in "json"'),
        ({"if": "nothing"}, '"if" names no earlier field'),
        ({"expect": {"css": "p", "default": 1}}, '"expect" cannot have a "default"'),
        ({"fields": {"a": {"header": "A", "css": "p"}}}, '"header" does not go with "css"'),
    ],
    ids=lambda it: str(it)[:40],
)
def test_a_bad_request_is_refused_before_it_is_made(gateway, request_, expected):
    with pytest.raises(Raised) as caught:
        gateway(Device(), login=[request_], pages=STATUS_PAGE)
    assert caught.value.type == "ConfigError"
    assert '"login" 1' in caught.value.message and expected in caught.value.message
