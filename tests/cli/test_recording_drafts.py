"""`suggest` and `extract` on recordings, and the drafts against devices that check a login."""

import base64
import hashlib
import json
from collections import Counter
from urllib.parse import parse_qs, quote, quote_plus

import pytest
from cli_support import Result, write_json
from computed_logins import MOTOROLA, HnapModem
from htmlparse_cli._main import main
from modem_recordings import MODEMS, SNRS, rows, table
from recordings import FORM, entry, save, serving
from runtimes import SHARED

PASSWORD = "Tr0ub&dor/3 x"
SESSION = "f3a91c07be5d4426a8d1"
TOKEN = "k7Qz91LmXw04Rt55"
STATUS = "<title>Boiler</title><table><tr><td>Water:<td>47.5 °C<tr><td>Power:<td>900 W</table>"
READ = {"water": 47.5, "power": 900}
LOGIN_PAGE = (
    '<title>Sign in</title><form action="/session" method=post><input type=hidden name=csrf '
    'value="%s"><input name=who><input type=password name=word></form>'
)
REPLIES = SHARED / "replies"


@pytest.fixture
def run(capsys, monkeypatch):
    """In this process, as there are many runs."""
    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.setattr("sys.path", [*__import__("sys").path])

    def run(*words):
        status = main(list(map(str, words)))
        return Result(status, *capsys.readouterr())

    return run


@pytest.fixture
def drafted(run, tmp_path):
    """The draft, which is also saved as draft.json, and all that was written."""

    def drafted(*entries, options=(), **saving):
        result = run("suggest", save(tmp_path, *entries, **saving), "--board=RPI_PICO2_W", *options)
        assert result.status == 0, result.err
        (tmp_path / "draft.json").write_text(result.out, encoding="utf-8")
        written = result.out + result.err
        for secret in PASSWORD, SESSION, TOKEN:
            encoded = base64.b64encode(secret.encode()).decode()
            for spelling in secret[:6], secret[-6:], quote(secret, ""), encoded[:8]:
                assert spelling.lower() not in written.lower()
        return json.loads(result.out)

    return drafted


@pytest.fixture
def polled(run, tmp_path):
    def polled(answer, password=PASSWORD):
        with serving(answer) as url:
            return run(
                "extract", url, tmp_path / "draft.json", "--user=ann", "--password", password
            )

    return polled


def notes(draft):
    return " ".join(draft["comment"])


def paths(draft):
    return [page["path"] for page in draft["pages"]]


def form_visit():
    posted = f"csrf={TOKEN}&who=ann&word={quote_plus(PASSWORD)}"
    return [
        entry("/", LOGIN_PAGE % TOKEN),
        entry("/session", post=posted.replace("Tr0", "Mistyped"), status=403),
        entry("/session", post=posted, status=302, got={"Set-Cookie": f"sid={SESSION}; Path=/"}),
        entry("/status.htm?_=1767225600000", STATUS, sent={"Cookie": f"sid={SESSION}; lang=en"}),
    ]


def test_a_form_login_works_with_a_fresh_token_and_cookie(drafted, polled, run, tmp_path):
    draft = drafted(*form_visit())
    data = {"who": "${user}", "word": "${password}"}
    assert draft["login"] == [{"path": "/", "form": "form", "data": data}]
    assert paths(draft) == ["/status.htm"]

    def device(method, target, headers, body):
        if parse_qs(body) == {"csrf": ["fresh"], "who": ["ann"], "word": [PASSWORD]}:
            return 302, {"Set-Cookie": "sid=new", "Location": "/status.htm"}, ""
        return 200, {}, STATUS if headers["Cookie"] == "sid=new" else LOGIN_PAGE % "fresh"

    assert polled(device).json == READ
    assert "login page" in polled(device, "wrong").refusal
    assert run("extract", tmp_path / "device.har", tmp_path / "draft.json").json == READ


def test_a_json_login_hands_its_token_to_a_header(drafted, polled):
    drafted(
        entry(
            "/api/login", {"data": {"token": TOKEN}}, post={"username": "ann", "password": PASSWORD}
        ),
        entry(
            "/api/status", {"watts": 5, "echo": TOKEN}, sent={"Authorization": f"Bearer {TOKEN}"}
        ),
    )

    def device(method, target, headers, body):
        if body and json.loads(body) == {"username": "ann", "password": PASSWORD}:
            return 200, {}, '{"data": {"token": "fresh"}}'
        return (
            (200, {}, '{"watts": 7}')
            if headers["Authorization"] == "Bearer fresh"
            else (401, {}, "")
        )

    assert polled(device).json == {"watts": 7}


@pytest.mark.parametrize(
    "reply, target",
    [
        (lambda it: (200, {}, f"<script>var stok = '{it}';</script>"), "/;stok=%s/status"),
        (lambda it: (200, {}, f"<reply><sid>{it}</sid></reply>"), "/status?sid=%s&page=all"),
        (lambda it: (200, {}, it), "/status?ct_%s"),
        (lambda it: (302, {"Location": f"/home?sid={it}"}, ""), "/status?sid=%s"),
        (lambda it: (200, {"X-Token": it}, ""), "/status?token=%s"),
        (lambda it: (200, {"Set-Cookie": f"t={it}"}, ""), "/status?token=%s"),
    ],
)
def test_a_token_in_an_address_is_fetched_anew(drafted, polled, run, tmp_path, reply, target):
    status, headers, text = reply(TOKEN)
    posted = f"user=ann&pass={quote_plus(PASSWORD)}"
    drafted(
        entry("/login", text, post=posted, status=status, got=headers),
        entry(target % TOKEN, STATUS),
    )

    def device(method, asked, headers, body):
        if parse_qs(body) == parse_qs(posted):
            return reply("fresh")
        return 200, {}, STATUS if asked == target % "fresh" else ""

    assert polled(device).json == READ
    assert run("extract", tmp_path / "device.har", tmp_path / "draft.json").json == READ


def test_a_token_from_a_page_has_that_page_fetched_first(drafted, polled):
    page = '<input type=hidden name=hash value="%s">'
    drafted(
        entry("/info.htm", page % TOKEN), entry("/portStatistics.cgi", STATUS, post=f"hash={TOKEN}")
    )

    def device(method, target, headers, body):
        return 200, {}, STATUS if body == "hash=fresh" else page % "fresh"

    assert polled(device).json == READ


BASIC = "Basic " + base64.b64encode(f"ann:{PASSWORD}".encode()).decode()


@pytest.mark.parametrize("challenge", [{}, {"WWW-Authenticate": 'Basic realm="x"'}])
def test_a_basic_login(drafted, polled, challenge):
    refused = [entry("/", status=401, got=challenge)] if challenge else []
    draft = drafted(*refused, entry("/", STATUS, sent={"Authorization": BASIC}))
    assert "Basic login" in notes(draft) and BASIC[6:20] not in json.dumps(draft)

    def device(method, target, headers, body):
        return (200, {}, STATUS) if headers["Authorization"] == BASIC else (401, challenge, "")

    assert polled(device).json == READ


def test_a_digest_login_needs_only_auth(drafted):
    header = f'Digest username="ann", realm="x", nonce="{TOKEN}", response="{SESSION}"'
    draft = drafted(entry("/", STATUS, sent={"Authorization": header}))
    assert "Digest login" in notes(draft) and "Authorization" not in json.dumps(draft)


def test_a_password_in_every_address(drafted):
    draft = drafted(entry(f"/status.cgi?usr=ann&pwd={quote(PASSWORD, '')}", STATUS))
    assert paths(draft) == ["/status.cgi?usr=${user}&pwd=${password}"]


def test_a_login_in_an_address_that_answers_with_a_token(drafted, polled):
    login = "/s.html?login_" + BASIC.split()[1]
    drafted(entry(login, TOKEN), entry(f"/s.html?ct_{TOKEN}", STATUS))

    def device(method, target, headers, body):
        return 200, {}, {login: "fresh", "/s.html?ct_fresh": STATUS}.get(target, "")

    assert polled(device).json == READ


@pytest.mark.parametrize(
    "sender",
    [
        entry("/a", {"watts": 5}, sent={"X-Password": "quietwombat"}),
        entry("/a", {"watts": 5}, post={"get": "all", "auth": {"p": "quietwombat"}}),
        entry("/login/ann/quietwombat", {"watts": 5}),
        entry("http://ann:quietwombat@192.0.2.5/a", {"watts": 5}),
        entry("/cgi/login", post="f1=ann&f2=quietwombat"),
        entry("/login", post="<r><Password>quietwombat</Password></r>"),
    ],
)
def test_a_password_that_looks_like_a_word(drafted, sender):
    assert "wombat" not in json.dumps(drafted(sender, entry("/", STATUS)))


def test_a_password_in_base64(drafted):
    sent = quote(base64.b64encode(PASSWORD.encode()))
    draft = drafted(entry("/login", post=f"pwd={sent}"), entry("/", STATUS))
    assert draft["login"][0]["data"] == {"pwd": "${base64:${password}}"}


def test_a_hashed_login_gets_a_note_unless_the_password_explains_it(drafted):
    digest = hashlib.md5(f"ann{PASSWORD}".encode()).hexdigest()
    visit = entry("/login.cgi", post=f"username=ann&password={digest}"), entry("/", STATUS)
    draft = drafted(*visit)
    assert "needs hashing" in notes(draft) and "login" not in draft
    assert digest[:8] not in json.dumps(draft)
    draft = drafted(*visit, options=["--password", PASSWORD])
    assert draft["login"][0]["data"]["password"] == "${md5:${user}${password}}"


def test_a_login_that_is_not_shown_whole_gets_a_note(drafted):
    assert "not shown whole" in notes(
        drafted(entry("/", STATUS, sent={"Cookie": f"sid={SESSION}"}))
    )
    draft = drafted(entry(f"/status?token={TOKEN}", STATUS))
    assert "not shown whole" in notes(draft) and paths(draft) == ["/status"]
    assert "without cookies" in notes(drafted(entry("/", STATUS), creator="WebInspector"))


def test_secrets_are_kept_out_wherever_a_reply_repeats_them(drafted, run, tmp_path):
    spellings = [PASSWORD.replace("&", "&amp;"), quote(PASSWORD), SESSION, PASSWORD.encode().hex()]
    rows = "".join(f"<tr><td>Note {'ABCD'[n]}:<td>{it}" for n, it in enumerate(spellings))
    page = STATUS.replace("</table>", rows + "</table>").replace("Boiler", f"Boiler {SESSION}")
    users = {
        "users": [{"id": n, "watts": n, "memo": it} for n, it in enumerate(["none", PASSWORD])]
    }
    logout = entry(f"/logout?sid={SESSION}&again={quote(PASSWORD)}")
    draft = drafted(*form_visit()[:3], entry("/s.htm", page), entry("/u.json", users), logout)
    assert list(draft["pages"][0]["fields"]) == ["water", "power"]
    assert "memo" not in draft["pages"][1]["fields"]["users"]["fields"]
    har, fields = (
        tmp_path / "device.har",
        write_json(tmp_path / "f.json", {"a": {"label": "Note A"}}),
    )
    for words in ("suggest", har, "900 W"), ("suggest", har, SESSION), ("extract", har, fields):
        result = run(*words)
        assert result.out + result.err
        assert "Tr0ub" not in result.out + result.err and SESSION[:6] not in result.out + result.err


def test_changes_other_hosts_and_furniture_are_left_out(drafted):
    library = "var size = 5; " + "function f() {} " * 9
    draft = drafted(
        entry("/", STATUS, sent={"Accept": "text/html"}),
        entry("/reboot.cgi", {"seconds": 30}),
        entry("/set?x=5", {"x": 5}),
        entry("/wifi.cgi", STATUS, post=f"ssid=attic&password={quote(PASSWORD)}"),
        entry("/account.cgi", STATUS, post=f"user=ann&password={quote(PASSWORD)}&mode=2"),
        entry("/app.js", library, kind="text/javascript"),
        entry("/lang/en.json", {"hello": "Hello"}),
        entry("/lost.json", None, kind="application/json", size=70),
        entry(f"https://weather.example/now?key={TOKEN}", {"celsius": 4}),
    )
    assert paths(draft) == ["/"] and "login" not in draft
    for named in (
        "/reboot.cgi",
        "/set?x=...",
        "/wifi.cgi",
        "/account.cgi",
        "/lost.json",
        "weather.ex",
    ):
        assert named in notes(draft)


def test_the_many_pages_of_a_log_do_not_crowd_out_the_status(drafted, monkeypatch):
    monkeypatch.setattr("htmlparse_cli.suggest._recorded._MOST_REPLIES", 2)
    draft = drafted(*(entry(f"/log?page={n}", f"<p>{n}") for n in range(4)), entry("/", STATUS))
    assert paths(draft) == ["/"] and "too many: GET /log?page=1" in notes(draft)


def test_a_lapsed_session_and_a_pin_hide_no_reading(drafted, run, tmp_path):
    reply = {"signal_to_noise": "38.0000", "upstream_power": "41.2500", "channel_count": 32}
    drafted(entry("/login", post="pin=0000"), entry("/ds", reply), entry("/ds", {"ok": 0}))
    values = run("extract", tmp_path / "device.har", tmp_path / "draft.json").json
    assert values == {"signal_to_noise": 38, "upstream_power": 41.25, "channel_count": 32}


def calls():
    return [
        entry("/rpc", {"watts": 1}, post={"id": 1, "method": "Meter.GetStatus"}),
        entry("/rpc", {"celsius": 21.5}, post={"id": 2, "method": "Probe.GetStatus"}),
        entry("/rpc", {"watts": 731}, post={"id": 3, "method": "Meter.GetStatus"}),
    ]


def test_the_body_tells_requests_apart(drafted, run, tmp_path):
    assert paths(drafted(*calls())) == ["/rpc", "/rpc"]
    har = tmp_path / "device.har"
    assert run("extract", har, tmp_path / "draft.json").json == {"watts": 731, "celsius": 21.5}
    pages = [
        {
            "path": "/rpc",
            "data": f'{{"method":"{name}.GetStatus"}}',
            "fields": {name: {"json": "watts"}},
        }
        for name in ("Meter", "Other")
    ]
    result = run("extract", har, write_json(tmp_path / "own.json", {"pages": pages}))
    assert (result.status, json.loads(result.out)) == (1, {"Meter": "731", "Other": None})
    assert "has no POST /rpc that asks for the same" in result.err


def test_a_value_is_found_with_its_request(run, tmp_path):
    har = save(tmp_path, *calls())
    shown = run("suggest", har, "21.5").out
    assert "Request 2, POST /rpc" in shown and "Probe.GetStatus" in shown
    assert '{"json": "celsius"}' in shown
    result = run("suggest", har, "731", "--json")
    assert json.loads(result.out)[0] == {"json": "watts"} and "Meter.GetStatus" in result.err
    result = run("suggest", har, "21.5 °C")
    assert result.status == 1 and "without the unit" in result.err


def test_extract_follows_redirects_and_runs_the_hook(run, tmp_path):
    moved = entry("/old", status=302, got={"Location": "/new"})
    (tmp_path / "twice.py").write_text("def adjust(values, memory):\n    values['w'] *= 2\n")
    page = {"path": "/old", "fields": {"w": {"label": "Power", "type": "int"}}}
    profile = write_json(tmp_path / "own.json", {"hook": "twice", "pages": [page]})
    assert run("extract", save(tmp_path, moved, entry("/new", STATUS)), profile).json == {"w": 1800}


def test_a_page_in_an_undeclared_charset_gets_the_one_that_the_browser_used(drafted):
    page = drafted(entry("/", STATUS, size=len(STATUS)))["pages"][0]
    assert page["charset"] == "windows-1252" and page["fields"]["water"]["type"] == "float"


def test_what_a_change_sets_is_not_shown(drafted):
    draft = drafted(
        entry("/", STATUS),
        entry("/wlan.cgi?apply=1&k=correcthorse"),
        entry("/wlan.cgi", post="net=attic&phrase=batterystaple"),
        entry("/wlan.json", post={"phrase": "myresetword"}),
        entry("/now.json?api_key=onlyletters", {"watts": 5}, sent={"X-Api-Key": "moreletters"}),
    )
    assert "/wlan.cgi with net, phrase" in notes(draft) and paths(draft) == ["/", "/now.json"]
    for secret in "horse", "staple", "myreset", "letters":
        assert secret not in json.dumps(draft)


def test_a_login_in_json_inside_a_form(drafted, polled):
    posted = json.dumps({"call": {"name": "login", "user": "ann", "password": PASSWORD}})
    drafted(entry("/api", "{}", post=f"req={quote(posted)}"), entry("/s.htm", STATUS))
    sent = []

    def device(method, target, headers, body):
        sent.extend(map(json.loads, parse_qs(body).get("req", [])))
        return 200, {}, STATUS

    assert polled(device, 'a"b').json == READ
    assert sent == [{"call": {"name": "login", "user": "ann", "password": 'a"b'}}]


def test_a_login_that_answers_with_the_values(drafted, run, tmp_path):
    posted = f"user=ann&pass={quote_plus(PASSWORD)}"
    drafted(entry("/login.cgi", table(rows()), post=posted))
    values = run("extract", tmp_path / "device.har", tmp_path / "draft.json").json
    assert snrs(values, ["snr"]) == SNRS


@pytest.mark.parametrize("hash_name, digits", [("md5", 32), ("sha256", 64)])
def test_an_hnap_draft_logs_in_with_the_browsers_hash(drafted, run, tmp_path, hash_name, digits):
    group = "GetMotoStatusDownstreamChannelInfo"
    reply = {f"{group}Response": MOTOROLA[f"{group}Response"], "GetMultipleHNAPsResult": "OK"}
    action = '"http://purenetworks.com/HNAP1/GetMultipleHNAPs"'
    sent = {"SOAPAction": action, "HNAP_AUTH": f"{SESSION:A<{digits}} 1767225600000"}
    asked = {"GetMultipleHNAPs": {group: ""}}
    draft = drafted(entry("/HNAP1/", {"GetMultipleHNAPsResponse": reply}, post=asked, sent=sent))
    assert "needs hashing" in notes(draft) and len(draft["pages"][0]["fields"]) == 1
    with HnapModem(MOTOROLA, hash_name) as modem:
        login = "--user=admin", "--password", modem.password
        values = run("extract", modem.url, tmp_path / "draft.json", *login).json
    assert snrs(values, ["column_7"]) == [39.4, 43, 0]


def as_chrome_saves(visit):
    for each in visit:
        for message in each.values():
            message["headers"] = [it for it in message["headers"] if "Cookie" not in it["name"]]
        each["request"]["headers"].append({"name": ":authority", "value": "192.0.2.5"})
    content = visit[-1]["response"]["content"]
    content.update(text=base64.b64encode(STATUS.encode()).decode(), encoding="base64")
    return [*visit, entry("/blocked.json", None, status=0), entry("data:image/png;base64,://")]


def as_firefox_saves(visit):
    posted = visit[2]["request"]["postData"]
    posted["text"] = f"Content-Type: {FORM}\r\nContent-Length: 60\r\n\r\n{posted['text']}"
    visit[2]["response"]["headers"][-1]["value"] += "\nlang=en"
    return [*visit, entry("/status.htm", None, status=304)]


def as_safari_saves(visit):
    visit[3]["request"]["postData"] = visit[2]["request"]["postData"] | {"params": []}
    return [visit[0], visit[3]]


@pytest.mark.parametrize(
    "creator, shape",
    [
        ("WebInspector", as_chrome_saves),
        ("Firefox", as_firefox_saves),
        ("WebKit Web Inspector", as_safari_saves),
    ],
)
def test_every_browser_gives_the_same_draft(drafted, run, tmp_path, creator, shape):
    expected = drafted(*form_visit())
    draft = drafted(*shape(form_visit()), creator=creator, encoding="utf-8-sig")
    assert (draft["login"], draft["pages"]) == (expected["login"], expected["pages"])
    assert run("extract", tmp_path / "device.har", tmp_path / "draft.json").json == READ


def test_safari_without_the_login_page_gets_a_note(drafted):
    posted = f"user=ann&pass={quote_plus(PASSWORD)}"
    draft = drafted(entry("/s.htm", STATUS, post=posted, method="GET"))
    assert "not shown whole" in notes(draft) and "login" not in draft
    assert draft["pages"][0].keys() == {"path", "fields"}


def leaves(value):
    items = list(value.values()) if isinstance(value, dict) else value
    return [it for item in items for it in leaves(item)] if isinstance(items, list) else [value]


@pytest.mark.slow
@pytest.mark.parametrize("name", MODEMS)
def test_every_way_of_delivering_channels_gives_every_snr(run, tmp_path, name):
    entries, expected = MODEMS[name]
    har = save(tmp_path, *entries)
    (tmp_path / "modem.json").write_text(run("suggest", har).out, encoding="utf-8")
    result = run("extract", har, tmp_path / "modem.json")
    assert result.status == 0, result.err
    assert not Counter(expected) - Counter(leaves(json.loads(result.out)))


def snrs(values, column):
    tables = [it for it in values.values() if isinstance(it, dict | list)]
    rows = [row for it in tables for row in (it.values() if isinstance(it, dict) else it)]
    return [
        value for row in rows for name, value in row.items() if name in column and value is not None
    ]


@pytest.mark.slow
@pytest.mark.skipif(not REPLIES.is_dir(), reason="the recordings of real modems are not here")
@pytest.mark.parametrize(
    "name, column, count, first",
    [
        ("hitron-coda56", ["snr"], 32, 38.983),
        ("motorola-mb8611", ["column_7"], 33 + 4, 45.1),
        ("netgear-cm1100", ["snr", "snr_mer"], 34, 44.6),
        ("virgin-superhub5", ["snr"], 8, 41),
    ],
)
def test_a_real_modems_draft_reads_every_snr(run, tmp_path, name, column, count, first):
    har = REPLIES / f"{name}.har"
    (tmp_path / "modem.json").write_text(run("suggest", har).out, encoding="utf-8")
    result = run("extract", har, tmp_path / "modem.json")
    assert result.status == 0, result.err
    found = snrs(json.loads(result.out), column)
    assert (len(found), found[0]) == (count, first)
    assert all(type(value) in (int, float) for value in found)
    device = {"name": "m", "url": "http://192.0.2.5", "profile": "modem", "auth": ["a", "b"]}
    config = write_json(tmp_path / "c.json", {"wifi": {"ssid": "x"}, "devices": [device]})
    assert run("check", config, "--board", "RPI_PICO2_W").status == 0


@pytest.mark.parametrize("token", ["Qw7Er8Ty9Ui0", "KXJQWZPLMRTBVNCD", "aBxQmZkTrP"])
@pytest.mark.parametrize(
    "reply",
    [
        lambda it: (302, {"Location": f"/s/{it}/home"}, ""),
        lambda it: (200, {}, f'{{"next": "{it}"}}'),
    ],
)
def test_what_a_login_hands_out_is_a_token_under_any_name(drafted, polled, reply, token):
    status, headers, text = reply(token)
    posted = f"user=ann&pass={quote_plus(PASSWORD)}"
    draft = drafted(
        entry("/login", text, post=posted, status=status, got=headers),
        entry(f"/s/{token}/status", STATUS.replace("Boiler", token)),
    )
    assert token not in json.dumps(draft)

    def device(method, target, headers, body):
        return reply("fresh") if body else (200, {}, STATUS * (target == "/s/fresh/status"))

    assert polled(device).json == READ


def test_a_header_that_is_no_word_is_not_written_out(drafted):
    draft = drafted(
        entry("/login", {"t": "abcdefghijkl"}, post={"user": "ann", "password": PASSWORD}),
        entry("/status", STATUS, sent={"X-Access": "abcdefghijkl", "X-Check": "zz11yy22xx33"}),
    )
    assert draft["pages"][0]["headers"] == {"X-Access": "${_x_access}"}


@pytest.mark.parametrize("wrap", [list, lambda pair: {"method": "login", "params": list(pair)}])
def test_a_login_may_send_its_user_and_password_by_position(drafted, wrap):
    draft = drafted(
        entry("/rpc/auth", {"ok": 1}, post=wrap(["ann", PASSWORD])),
        entry("/status", STATUS + f"<p>Hint: {PASSWORD}"),
    )
    assert draft["login"][0]["json"] == wrap(["${user}", "${password}"])


def test_a_p_beside_a_u_is_a_password(drafted):
    draft = drafted(entry(f"/status?u=ann&p={quote_plus(PASSWORD)}", STATUS))
    assert paths(draft)[0].endswith("&p=${password}")


def test_a_click_is_known_by_the_poll_beside_it_or_by_its_bare_answer(drafted):
    draft = drafted(
        entry("/status.json?_=1767225600000", {"watts": 5}),
        entry("/status.json?r1=1", {"watts": 6}),
        entry("/status.json?page=2", {"volts": 230}),
        entry("/status.json", {"watts": 7}, post={"name": "attic"}),
        entry("/30000/01", {"success": True, "code": 0}),
    )
    assert paths(draft) == ["/status.json", "/status.json?page=2"]
    assert notes(draft).count("reads that path without these values") == 2
