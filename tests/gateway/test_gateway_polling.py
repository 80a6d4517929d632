"""One device, polled without a board or a broker."""

import base64
import hashlib
from decimal import Decimal

import pytest
import standin_devices as standins
from gateway_support import PROFILES, Commanded, booted, exact, poller
from standin_devices import PASSWORD, STATUS, STATUS_FIELDS, USER, Device, Reply

AUTH = [USER, PASSWORD]
GOOD = {"values": {"power": 219, "total": Decimal("9876543.21")}, "errors": {}}
READY_HOOK = PROFILES / "netgear_plus.py"
FROM_HASHLIB = "from hashlib import md5\n"
TEMPERATURE = {"label": "Outside", "type": "float"}
FORM_LOGIN = {
    "auth": AUTH,
    "login": [
        {
            "path": "/",
            "form": "form[name=loginform]",
            "data": {"loginName": "${user}", "loginPassword": "${password}"},
        }
    ],
    "login_page": "input[name=loginPassword]",
    "pages": [{"path": "/status", "fields": STATUS_FIELDS}],
}
NETGEAR = {
    "profile": "netgear-gs308ep",
    "auth": ["", PASSWORD],
    "pages": [{"path": "/status", "fields": STATUS_FIELDS}],
}
LOGINS = {
    "form": (standins.FormDevice, FORM_LOGIN),
    "digital loggers": (
        standins.DigitalLoggers,
        {**NETGEAR, "profile": "digital-loggers", "auth": AUTH},
    ),
    "netgear": (standins.NetgearSwitch, NETGEAR),
    "computed cookie": (
        standins.CookieSwitch,
        {**NETGEAR, "profile": "port-cgi-switch", "auth": AUTH},
    ),
    "basic": (standins.BasicDevice, {"auth": AUTH, "pages": NETGEAR["pages"]}),
}


@pytest.fixture
def device_with(runtime, tmp_path):
    """Starts a stand-in, and gives it with the function that polls it."""
    started = []

    def start(device, **entry):
        started.append(device.__enter__())
        return device, poller(runtime, tmp_path, **{"url": device.url, **entry})

    yield start
    for device in started:
        device.__exit__()


@pytest.fixture
def guarded(device_with):
    def start(kind, **changes):
        make, entry = LOGINS[kind]
        return device_with(make({"/status": STATUS}), **{**entry, **changes})

    return start


def test_every_kind_of_number_keeps_its_digits_and_is_unquoted(device_with):
    texts = ["9876543.21", "123456789012345678901.000000001", "-.5", "+007.50", "1.5e3", "5."]
    page = "".join(f"<p>{text}</p>" for text in texts)
    fields = {kind: {"css": "p", "all": True, "type": kind} for kind in ("float", "exact")}
    fields["inner"] = {"any": [{"each": "body", "fields": {"n": {"css": "p", "type": "exact"}}}]}
    _, poll = device_with(Device({"/": page}), fields=fields)
    numbers = [Decimal(text) for text in texts]
    assert poll()["values"] == {"float": numbers, "exact": numbers, "inner": [{"n": numbers[0]}]}


def test_a_failed_field_is_null_and_says_why(device_with):
    _, poll = device_with(Device({"/": STATUS.replace("219", "--.-")}), fields=STATUS_FIELDS)
    outcome = poll()
    assert outcome["values"] == {**GOOD["values"], "power": None}
    assert "--.-" in outcome["errors"]["power"]


def test_a_page_that_the_firmware_lacks_fails_only_its_fields(device_with):
    pages = [{"path": "/gone", "fields": {"a": "p"}}, {"path": "/", "fields": STATUS_FIELDS}]
    device, poll = device_with(Device(), pages=pages)
    outcome = poll()
    assert outcome["values"] == {**GOOD["values"], "a": None}
    assert "404" in outcome["errors"]["a"]
    device.pages = {}
    assert poll()["kind"] == "status"


def test_values_found_before_a_limit_are_kept(device_with):
    page = "<h1>top</h1>" + "<div>" * 300 + "<p>deep"
    _, poll = device_with(Device({"/": page}), fields={"top": "h1", "deep": "p"})
    outcome = poll()
    assert outcome["values"] == {"top": "top", "deep": None}
    assert "depth" in outcome["errors"]["deep"]


@pytest.mark.parametrize(
    ("fault", "kind"),
    [
        ("busy", "status"),
        ("reset", "truncated"),
        ("cut", "truncated"),
        ("hang", "timeout"),
        ("drip", "timeout"),
    ],
)
def test_a_fault_fails_one_poll(device_with, fault, kind):
    device, poll = device_with(
        Device(), fields=STATUS_FIELDS, deadline=1 if kind == "timeout" else 30
    )
    device.fault = fault
    assert poll()["kind"] == kind
    device.fault = None
    assert poll() == GOOD


def test_the_deadline_covers_all_the_pages_of_a_poll(device_with):
    class Slow(Device):
        def answer(self, request):
            self.closed.wait(0.2)
            return STATUS

    pages = [{"path": f"/{n}", "fields": {f"f{n}": "title"}} for n in range(10)]
    device, poll = device_with(Slow(), pages=pages, deadline=0.5)
    assert "deadline of 0.5 s" in poll()["problem"]
    assert len(device.requests) <= 3


def test_a_password_input_is_read_only_by_a_field_that_names_it(device_with):
    page = "<form><input name=ssid value=home><input type=password name=key value=hunter2></form>"
    fields = {
        "form": {"form": "form"},
        "inputs": {"css": "input", "attr": "value", "all": True},
        "key": {"input": "key"},
    }
    _, poll = device_with(Device({"/": page}), fields=fields)
    assert poll()["values"] == {"form": {"ssid": "home"}, "inputs": ["home"], "key": "hunter2"}


@pytest.mark.parametrize("kind", LOGINS)
def test_login(guarded, kind):
    _, poll = guarded(kind)
    assert [poll(), poll(60)] == [GOOD, GOOD]


def test_credentials_in_the_url_serve_as_auth(device_with):
    device = standins.BasicDevice()
    url = device.url.replace("//", "//admin:s3cr%26t%20%3Dp%C3%A455@")
    _, poll = device_with(device, url=url, fields=STATUS_FIELDS)
    assert poll() == GOOD


@pytest.mark.parametrize("kind", LOGINS)
def test_a_wrong_password_backs_off_until_it_is_right(guarded, kind):
    device, poll = guarded(kind)
    device.password = "changed"
    outcomes = [poll(60) for _ in range(60)]
    assert {outcome["kind"] for outcome in outcomes} == {"auth"}
    assert "s3cr" not in str(outcomes)
    assert device.attempts == 3  # in an hour: at once, 5 minutes later, and 15 after that
    device.password = PASSWORD
    assert poll(45 * 60) == GOOD


@pytest.mark.parametrize("kind", ["basic", "computed cookie"])
def test_a_403_to_credentials_backs_off(guarded, kind):
    device, poll = guarded(kind)
    device.answer = lambda request: Reply("", 403)
    assert [poll(60)["kind"] for _ in range(4)] == ["auth"] * 4
    assert len(device.requests) == 1


def test_a_403_without_credentials_is_tried_again(device_with):
    device, poll = device_with(Device({"/": Reply("", 403)}), fields=STATUS_FIELDS)
    assert poll()["kind"] == "status"
    device.pages["/"] = STATUS
    assert poll() == GOOD


def test_a_refusal_that_no_field_recognises_backs_off_too(guarded):
    device, poll = guarded("form", login_page=None)
    device.password = "changed"
    assert [poll(60)["kind"] for _ in range(5)] == ["missing"] + ["auth"] * 4
    assert device.attempts == 2


@pytest.mark.parametrize("kind", ["form", "basic"])
@pytest.mark.parametrize("fault", ["busy", "cut"])
def test_a_busy_device_is_not_taken_for_a_wrong_password(guarded, kind, fault):
    device, poll = guarded(kind)
    device.fault = fault
    assert "auth" not in {poll()["kind"] for _ in range(3)}
    device.fault = None
    assert poll() == GOOD


def test_a_sleeping_device_is_not_taken_for_a_wrong_password(guarded):
    device, poll = guarded("form")
    device.pages["/status"] = "<table><tr><td>Power<td>--<tr><td>Total<td>--</table>"
    for _ in range(3):
        assert poll()["values"] == {"power": None, "total": None}
    assert device.attempts == 1


@pytest.mark.parametrize("changes", [{}, {"login_page": None}], ids=["known page", "unknown page"])
def test_a_kept_session_logs_in_again_only_when_it_has_lapsed(guarded, changes):
    device, poll = guarded("form", **changes)
    assert [poll() for _ in range(3)] == [GOOD] * 3
    assert device.attempts == 1
    device.sessions.clear()
    assert poll() == GOOD
    assert device.attempts == 2


REFUSALS = {
    "400": Reply("", 400),
    "404": Reply("", 404),
    "401 of another scheme": Reply("", 401, {"WWW-Authenticate": "Bearer"}),
    "redirect loop": Reply("", 302, {"Location": "/status"}),
}


@pytest.mark.parametrize("refusal", REFUSALS)
def test_any_refusal_of_a_kept_session_leads_to_a_new_login(device_with, refusal):
    device = standins.PostDevice({"/status": STATUS}, "/in")
    device.login_page = lambda: REFUSALS[refusal]
    login = [{"path": "/in", "data": {"username": "${user}", "password": "${password}"}}]
    _, poll = device_with(device, auth=AUTH, login=login, pages=FORM_LOGIN["pages"])
    assert poll() == GOOD
    device.sessions.clear()
    assert (poll(), device.attempts) == (GOOD, 2)

    device.sessions.clear()
    device.password = "changed"
    assert [poll(60)["kind"] for _ in range(5)][1:] == ["auth"] * 4
    assert device.attempts <= 4


def test_a_device_with_one_session_is_logged_out_of_after_every_poll(guarded):
    device, poll = guarded("netgear")
    assert (poll(), device.sessions) == (GOOD, set())
    device.pages["/status"] = Reply("broken", 500)
    assert (poll()["kind"], device.sessions) == ("status", set())


def test_a_logout_that_the_deadline_cut_off_is_made_up_for(guarded):
    device, poll = guarded("netgear", deadline=1)
    answer = device.answer

    def stall(request):
        if request.path == "/status":
            device.closed.wait(2)
        return answer(request)

    device.answer = stall
    assert poll()["kind"] == "timeout"
    device.answer = answer
    assert (poll(), device.sessions, device.attempts) == (GOOD, set(), 1)


def test_netgear_firmware_without_a_salt_takes_the_plain_password(guarded):
    device, poll = guarded("netgear")
    device.salted = False
    assert poll() == GOOD


@pytest.mark.parametrize(
    "action",
    [
        "http://127.0.0.1:{other}/login",
        " //127.0.0.1:{other}/login",
        "http://127.0.0.1:{own}@127.0.0.1:{other}/login",
        "https://127.0.0.1:{own}/login",
        "javascript:send()",
    ],
)
def test_a_form_is_not_posted_to_another_origin(guarded, action):
    with Device() as elsewhere:
        device, poll = guarded("form")
        device.action = action.format(own=device.port, other=elsewhere.port)
        assert "not to the device's url" in poll()["problem"]
        assert not elsewhere.requests
        assert [request.method for request in device.requests] == ["GET"]


def test_a_form_that_came_from_another_origin_is_not_posted(guarded):
    with standins.FormDevice() as elsewhere:
        device, poll = guarded("form")
        device.answer = lambda request: Reply("", 302, {"Location": elsewhere.url})
        assert "not to the device's url" in poll()["problem"]
        assert [request.method for request in device.requests + elsewhere.requests] == ["GET"] * 2


@pytest.mark.parametrize("status", [302, 307])
def test_a_redirect_takes_no_credentials_to_another_origin(device_with, status):
    with Device() as elsewhere:
        device, poll = device_with(
            Device({"/": Reply("", status, {"Location": elsewhere.url})}),
            auth=["me", "hunter2", "basic"],
            headers={"X-Key": "${password}"},
            cookies={"key": "${password}"},
            login=[{"data": {"key": "${password}"}}],
            fields=STATUS_FIELDS,
        )
        assert ("problem" in poll()) == (status == 307)
    assert device.requests[0].form == {"key": "hunter2"}
    assert bool(elsewhere.requests) == (status == 302)
    for request in elsewhere.requests:
        assert not (request.body or {"Authorization", "X-Key", "Cookie"} & set(request.headers))


@pytest.mark.parametrize(("action", "path"), [("action=go", "/in/go"), ("", "/in/form?x=1")])
def test_a_forms_action_is_relative_to_the_page_that_had_it(device_with, action, path):
    pages = {"/": STATUS, path: "", "/in/form?x=1": f"<form {action}><input name=a value=1></form>"}
    pages["/login"] = Reply("", 302, {"Location": "/in/form?x=1"})
    login = [{"path": "/login", "form": "form"}]
    device, poll = device_with(Device(pages), login=login, fields=STATUS_FIELDS)
    assert poll() == GOOD
    assert device.requests[2][:3] == ("POST", path, {"a": "1"})


def test_variables_and_functions_fill_paths_data_headers_and_cookies(device_with):
    class Echo(Device):
        def answer(self, request):
            page = "<input id=t value='a/b&c ${user}'><a href='next?x=1'></a>" + STATUS
            return Reply(page, 200, {"Set-Cookie": "sid=77"})

    login = [
        {"path": "/in/", "fields": {"t": {"input": "t"}, "to": {"css": "a", "attr": "href"}}},
        {"path": "${raw:${to}}", "data": [["z", "${t}"], ["a", 1], ["z", "$${t}"]]},
        {
            "path": "/json",
            "data": '{"p": ${json:${password}}}',
            "headers": {"X-S": "${cookie.sid}"},
        },
    ]
    page = {
        "path": "/?t=${t}&${raw:${base64:${user}:${password}}}",
        "cookies": {"sum": "${upper:${sha256:${md5:${user}}!}}"},
        "fields": STATUS_FIELDS,
    }
    device, poll = device_with(Echo(), auth=["me", 'p"w'], login=login, pages=[page])
    assert poll() == GOOD
    _, second, third, fourth = device.requests
    assert (second.path, second.body) == (
        "/in/next?x=1",
        "z=a%2Fb%26c+%24%7Buser%7D&a=1&z=%24%7Bt%7D",
    )
    assert (third.body, third.headers["X-S"]) == ('{"p": "p\\"w"}', "77")
    assert fourth.path == "/?t=a%2Fb%26c%20%24%7Buser%7D&" + base64.b64encode(b'me:p"w').decode()
    digest = hashlib.sha256((standins.md5("me") + "!").encode()).hexdigest()
    assert fourth.cookies == {"sid": "77", "sum": digest.upper()}


def test_a_forms_controls_are_variables_of_its_submission(device_with):
    page = "<form><input type=hidden name=salt value=abc><input name=key></form>" + STATUS
    login = [{"form": "form", "data": {"key": "${md5:${form.salt}}"}}]
    device, poll = device_with(Device({"/": page}), login=login, fields=STATUS_FIELDS)
    assert poll() == GOOD
    assert device.requests[1].form == {"salt": "abc", "key": standins.md5("abc")}


def test_a_field_with_an_underscore_is_a_variable_and_is_not_published(device_with):
    pages = [
        {"path": "/", "fields": {"_token": "title"}},
        {"path": "/data?t=${_token}", "fields": STATUS_FIELDS},
    ]
    _, poll = device_with(Device({"/": "<title>42</title>", "/data?t=42": STATUS}), pages=pages)
    assert poll() == GOOD


def test_a_hook_adjusts_the_values_and_remembers(device_with, tmp_path):
    (tmp_path / "counting.py").write_text(
        "def adjust(values, memory):\n"
        "    memory['n'] = values['polls'] = memory.get('n', 0) + 1\n"
        "    values['endless'] = float('inf')\n"
        "    if memory['n'] == 3:\n"
        "        int('hunter2')\n"
    )
    _, poll = device_with(Device(), fields=STATUS_FIELDS, hook="counting")
    assert poll()["values"] == {**GOOD["values"], "polls": 1, "endless": None}
    assert poll()["values"]["polls"] == 2
    assert poll() == {"kind": "hook", "problem": "hook.adjust raised ValueError"}
    assert poll()["values"]["polls"] == 4


@pytest.mark.parametrize(
    ("meter", "readings", "published"),
    [
        (False, ["5.5", "0.0", "5.6"], ["5.5", "null", "5.6"]),
        (False, [5, 0, 0, 0, 0, 1], ["5", "null", "null", "0", "0", "1"]),
        (False, [5, None, 0, 6], ["5", "null", "null", "6"]),
        (False, [5, 0, 0, "away", 0, 0, 6], ["5", "null", "null", "away", "null", "null", "6"]),
        (False, [5, 0, *[None] * 9, 0, 5], ["5", *["null"] * 11, "5"]),
        (False, [0, 0, 100], ["0", "0", "100"]),
        (True, [0, "0.01"], ["null", "0.01"]),
    ],
    ids=[
        "a moment",
        "a reset",
        "across a failure",
        "across a sleep",
        "dashes",
        "a counter",
        "a meter",
    ],
)
def test_a_total_that_drops_to_zero_is_held_back(runtime, meter, readings, published):
    assert runtime.call("device_probe.hold_back", readings, meter, 120, 60) == published


@pytest.mark.parametrize(
    ("gaps", "published"),
    [([0, 15, 584, 1], ["null"] * 3 + ["0"]), ([0, 15], ["null", "null", "0", "0"])],
)
def test_a_zero_is_held_for_seconds_and_not_for_polls(runtime, gaps, published):
    assert runtime.call("device_probe.hold_back", [0] * 4, True, 600, 600, gaps) == published


def test_a_total_in_the_one_record_of_an_index_is_held_back(runtime, tmp_path):
    total = {"css": "b", "type": "int", "publish": {"state_class": "total"}}
    fields = {"it": {"each": "li", "index": 0, "fields": {"sum": total}}}
    with Device({"/": "<li><b>5"}) as device:
        gateway = Commanded(runtime, tmp_path, url=device.url, fields=fields)
        assert gateway.poll()["values"] == {"it": {"sum": 5}}
        device.pages["/"] = "<li><b>0"
        assert gateway.poll()["values"] == {"it": {"sum": None}}


def test_a_pause_in_polling_is_no_time_spent_reading_zero(runtime):
    published = runtime.call("device_probe.hold_back", [5, 0, 0], False, 600, 60, [0, 60, 40_000])
    assert published == ["5", "null", "null"]


def reports(gateway, capsys, seconds=0):
    gateway.skip(seconds)
    gateway.run(polls=1, settle=False)
    return exact(capsys.readouterr().out.splitlines()[-1])


@pytest.mark.parametrize("declared", [{}, {"publish": {"state_class": "total"}}], ids=str)
def test_a_hooks_sum_is_null_while_a_part_blips(micropython, tmp_path, capsys, declared):
    (tmp_path / "summing.py").write_text(
        "from gateway.hooks import total\n"
        "def adjust(values, memory):\n"
        "    values['sum'] = total([values['a'], values['b']])\n"
    )
    fields = {name: {"css": "#" + name, "type": "int", **declared} for name in "ab"}
    computed = {"sum": {"state_class": "total_increasing"}}
    with Device() as device:
        entry = {"name": "d", "url": device.url, "fields": fields, "interval": 300}
        entry |= {"hook": "summing", "computed": computed}
        sums = []
        with booted(micropython, tmp_path, devices=[entry]) as gateway:
            for a in (9000, 0, 9001, 0, 0, 0, 0, 0, 1):
                device.pages["/"] = f"<p id=a>{a}<p id=b>500"
                sums.append(reports(gateway, capsys, 300)["values"]["sum"])
    assert sums == [9500, None, 9501, None, None, 500, 500, 500, 501]


def test_a_default_that_stands_in_is_no_problem(micropython, tmp_path, capsys):
    fields = {
        "absent": {"css": "#no", "default": 0},
        "dashes": {"css": "p", "type": "int", "default": None},
        "items": {"css": "p", "all": True, "type": "int", "default": 0},
        "too_long": {"css": "pre", "default": ""},
        "needed": "#no",
    }
    with Device({"/": "<p>--<p>5<pre>" + "x" * 2000}) as device:
        entry = {"name": "d", "url": device.url, "fields": fields}
        with booted(micropython, tmp_path, devices=[entry]) as gateway:
            report = reports(gateway, capsys)
    assert sorted(report["errors"]) == ["needed", "too_long"]
    assert (report["values"]["absent"], report["values"]["items"]) == (0, [0, 5])


def test_bare_script_that_is_served_as_html_names_its_option(device_with):
    pages, fields = {"/": "var watts = 5;"}, {"watts": {"js": "watts", "type": "int"}}
    assert "option `script`" in device_with(Device(pages), fields=fields)[1]()["errors"]["watts"]
    assert device_with(Device(pages), fields=fields, script=True)[1]()["values"] == {"watts": 5}


def test_a_key_with_a_match_and_a_default_filters_its_records(device_with):
    parts = {"id": {"css": "b", "match": "([1-9])", "default": None}}
    fields = {"rows": {"each": "p", "key": "id", "fields": parts}}
    device, poll = device_with(Device({"/": "<p><b>0</b><p><b>1</b><p><b>0</b>"}), fields=fields)
    assert poll() == {"values": {"rows": {"1": {"id": "1"}}}, "errors": {}}
    device.pages["/"] = "<p><p>"
    assert "key 'id' is missing" in poll()["errors"]["rows"]


def test_plain_counters_and_split_ones_are_read(device_with):
    page = "<table><tr><th>Port<th>Link Status<th>TxGoodBytes<th>RxGoodBytes"
    page += "<tr><td>Port 1<td>Link Up<td>2423989663<td>1-5<tr><td>Port 2<td>Link Up<td>-5<td>-"
    device = Device({"/port.cgi?page=stats": page})
    _, poll = device_with(device, profile="port-cgi-switch", auth=AUTH)
    ports = poll()["values"]["ports"].values()
    assert [(it["sent"], it["received"]) for it in sorted(ports, key=lambda it: it["port"])] == [
        (2423989663, 2**32 + 5),
        (None, None),
    ]


def test_firmware_without_md5_is_given_one(runtime, tmp_path):
    def poll(kind):
        make, entry = LOGINS[kind]
        with make({"/status": STATUS}) as device:
            return poller(fresh, tmp_path, url=device.url, **entry)()

    with runtime.fresh() as fresh:
        fresh.call("device_probe.lose_md5")
        assert [poll("netgear"), poll("digital loggers")] == [GOOD, GOOD]
        hook = tmp_path / "netgear_plus.py"
        hook.write_text(READY_HOOK.read_text().replace("hashlib.md5", "md5") + FROM_HASHLIB)
        assert poll("netgear") == GOOD
        hook.write_text("import hashlib\ndef salted_password(_): hashlib.sha512")
        assert "this firmware has no sha512" in poll("netgear")["problem"]


@pytest.mark.parametrize("text", [b"terms " * 300, b"Kennwort f\xfcr"], ids=["long", "undecodable"])
@pytest.mark.parametrize("login_page", ["[name=loginform]", {"any": ["#x", {"css": "[method]"}]}])
def test_a_login_page_is_known_whatever_its_text(guarded, text, login_page):
    pages = [{"path": "/status", "fields": {**STATUS_FIELDS, "title": "title"}}]
    device, poll = guarded("form", login_page=login_page, pages=pages)
    plain = device.login_page
    device.login_page = lambda: (
        b"<title>Login</title>" + plain().encode().replace(b"<input type=submit>", text)
    )
    assert poll()["values"]["power"] == 219
    device.sessions.clear()
    assert (poll()["values"]["power"], device.attempts) == (219, 2)
    device.sessions.clear()
    device.password = "changed"
    assert poll()["kind"] == "auth"


def test_a_login_page_too_long_to_match_leads_to_a_new_login(guarded):
    pages = [{"path": "/status", "fields": {**STATUS_FIELDS, "title": "title"}}]
    device, poll = guarded("form", login_page={"css": "body", "match": "(Log in)"}, pages=pages)
    device.pages["/status"] += "x" * 2000
    plain = device.login_page
    device.login_page = lambda: "<title>Login</title>Log in" + "x" * 2000 + plain()
    assert (poll()["errors"], poll()["errors"], device.attempts) == ({}, {}, 1)
    device.sessions.clear()
    assert (poll()["values"]["power"], device.attempts) == (219, 2)


def test_words_in_a_cell_are_not_taken_for_a_wrong_password(guarded):
    device, poll = guarded("form", pages=[{"path": "/status", "fields": {"t": TEMPERATURE}}])
    device.pages["/status"] = "<table><tr><td>Outside<td>Sensor not found</table>"
    assert [poll()["values"] for _ in range(3)] == [{"t": None}] * 3
    assert device.attempts == 1


def test_a_page_of_defaults_may_be_empty_at_night(guarded):
    fields = {"t": {**TEMPERATURE, "default": None}}
    device, poll = guarded("form", pages=[{"path": "/status", "fields": fields}])
    assert [poll()["values"] for _ in range(3)] == [{"t": None}] * 3
    assert device.attempts == 1


def test_a_cookie_that_is_not_ascii_goes_on_as_it_came(device_with):
    class Latin(Device):
        def answer(self, request):
            return Reply(STATUS, 200, {"Set-Cookie": "t=\xe4"})

    login = [{"path": "/"}, {"path": "/in?t=${cookie.t}", "data": {"t": "${cookie.t}"}}]
    device, poll = device_with(Latin(), login=login, fields=STATUS_FIELDS)
    assert poll() == GOOD
    assert (device.requests[1].path, device.requests[1].body) == ("/in?t=%C3%A4", "t=%C3%A4")


@pytest.mark.parametrize(
    ("numbers", "expected"),
    [
        (["9876543.21", "0.009", 1], "9876544.219"),
        (["-0.5", "0.25"], "-0.25"),
        ([], "0"),
        ([1, None], "null"),
    ],
)
def test_total(runtime, numbers, expected):
    assert runtime.call("device_probe.total", numbers) == expected


def test_rate(runtime):
    big = 2**60
    readings = [
        (0, big),
        (2000, big + 5),
        (3000, None),
        (4000, big + 6),
        (5000, "0.5"),
        (8000, "1.5"),
    ]
    expected = ["null", "2.500", "null", "0.500", "null", "0.333"]
    assert runtime.call("device_probe.rates", readings) == expected


@pytest.mark.parametrize(
    ("counters", "expected"),
    [
        ([5000, 0, 5010, 5020], [None, None, None, 10]),
        ([5000, 0, 0, 5010, 5020], [None, None, None, None, 10]),
        ([9500, 500, 9510, 9520], [None, None, None, 10]),
        ([0, 5000, 5010], [None, None, 10]),
        ([5000, 0, 7, 9], [None, None, None, 2]),
        ([0, 0], [None, 0]),
    ],
    ids=["a blip", "a long blip", "a part's blip", "waking", "a reset", "idle"],
)
def test_rate_is_null_across_a_blip(runtime, counters, expected):
    readings = [(1000 * at, counter) for at, counter in enumerate(counters)]
    assert list(map(exact, runtime.call("device_probe.rates", readings))) == expected


def test_a_number_keeps_its_text(runtime):
    texts = "0 -7 0.50 -0.05 100.000 999999999 9876543.21 -12345678901234567890.5 1e-07".split()
    assert runtime.call("device_probe.numbers", texts) == ([(it,) * 3 for it in texts], texts)
