import copy
import json

import pytest
from gateway_support import BOARDS, PROFILES, WIFI, write_config
from runtimes import ROOT, Raised, start

# Nothing here is polled, so the addresses are never contacted.
ROOF = {"name": "roof", "url": "http://127.0.0.1:9/status", "fields": {"watts": "#w"}}
PICO = json.loads((BOARDS / "RPI_PICO_W.json").read_text())
SECRET = "hunter2"


def check(runtime, path, board=None):
    return json.loads(runtime.call("device_probe.check", str(path), board or {}, str(PROFILES)))


def refusal(runtime, path, board=None):
    with pytest.raises(Raised) as caught:
        check(runtime, path, board)
    assert caught.value.type == "ConfigError"
    assert SECRET not in caught.value.message
    return caught.value.message


def test_the_example_is_valid_and_names_the_files_it_needs(runtime):
    config = check(runtime, ROOT / "examples/config.json", PICO)
    assert sorted(config["files"]) == ["profiles/arris-sb8200.json", "profiles/stiebel-isg.json"]


BAD_DEVICES = [
    ({"intervall": 5}, 'unknown key "intervall"; did you mean "interval"?'),
    ({"Fields": {}}, 'did you mean "fields"?'),
    ({"interval": "30"}, '"interval" must be a number'),
    ({"interval": 0}, '"interval" must be a number of seconds above 0'),
    ({"interval": True}, '"interval" must be a number'),
    ({"url": None}, '"url" is missing'),
    ({"url": "127.0.0.1/status"}, '"url" must start with http://'),
    ({"url": f"http://admin:{SECRET}/x@127.0.0.1/"}, '"url"'),
    ({"url": f"http://admin:P@{SECRET}#1@127.0.0.1/"}, '"url" has a stray @'),
    ({"url": f"http://admin:2024/{SECRET}@127.0.0.1/"}, '"url" has a stray @'),
    ({"url": f"http://a:{SECRET}@127.0.0.1/", "auth": ["a", "b"]}, "not in both"),
    ({"auth": f"admin:{SECRET}"}, '"auth" must be a list'),
    ({"auth": [SECRET]}, '"auth" must be ["user", "password"]'),
    ({"auth": ["admin", 1234]}, "both in quotes"),
    ({"fields": {}}, "nothing to read"),
    ({"fields": {"w": {"lable": "Power"}}}, "lable"),
    ({"fields": {"w": {"any": 5}}}, "any"),
    ({"fields": {"w": {"each": "p", "fields": ["a"]}}}, "must be a dict"),
    ({"fields": {"w": {"each": "p", "fields": {"volts": 5}}}}, "volts"),
    ({"fields": {"w": {"css": "p", "type": "bytes"}}}, 'field "w": JSON cannot carry'),
    ({"fields": {"w": {"css": "p", "publish": {"units": "W"}}}}, 'did you mean "unit"?'),
    ({"fields": {"w": {"css": "p", "publish": {"state_class": "sum"}}}}, '"total_increasing"'),
    ({"fields": {"w": {"css": "p", "publish": "W"}}}, '"publish": must be an object'),
    ({"fields": {"login_page": "p"}}, 'cannot be named "login_page"'),
    ({"profile": "arris-sb820"}, 'did you mean "arris-sb8200"?'),
    ({"profile": "../config"}, '"profile" must be text'),
    ({"profile": "digital-loggers"}, 'needs the device\'s "auth"'),
    ({"hook": "absent"}, "profiles/absent.py"),
    ({"ssl": "absent.pem"}, 'no file "absent.pem"'),
    ({"ssl": "sha256:9F:86"}, '"ssl": "sha256:" must be followed by 64 hex digits'),
    ({"pages": [{"pth": "/"}]}, '"pages" 1: unknown key "pth"'),
    ({"pages": ["/a"]}, '"pages" 1: must be an object'),
    ({"pages": [{"path": "//127.0.0.2/"}]}, '"path" must start with one /'),
    ({"pages": [{"path": "http://127.0.0.2/"}]}, '"path" must start with one /'),
    ({"pages": [{"method": "TRACE"}]}, '"method" must be GET or'),
    ({"pages": [{"fields": {"a": "p"}}, {"fields": {"a": "b"}}]}, 'two pages have a field "a"'),
    ({"pages": [{"form": "form"}]}, '"form" is for "login"'),
    ({"login": [{"data": {"p": "${token}"}}]}, 'no earlier field is named "token"'),
    ({"login": [{"data": {"p": "${md55:x}"}}]}, 'did you mean "md5"?'),
    ({"login": [{"data": {"p": "${md5:" + SECRET}}]}, 'lacks its "}"'),
    ({"login": [{"data": {"p": "${" + SECRET}}]}, 'lacks its "}"'),
    ({"login": [{"data": {"p": "${hook.f}"}}]}, 'needs a "hook" with a function "f"'),
    ({"login": [{"data": ["a", "b"]}]}, "must hold pairs"),
    ({"login": [{"data": {"a": [SECRET]}}]}, 'the value of "a" must be text'),
    ({"logout": [{"path": "/out"}]}, '"logout" needs a "login"'),
    ({"login": [{"path": "/in"}], "keep_session": False}, 'needs a "logout"'),
    ({"login_page": {"css": "p", "default": "x"}}, '"login_page" cannot have a "default"'),
]


@pytest.mark.parametrize(("change", "expected"), BAD_DEVICES, ids=lambda value: str(value)[:40])
def test_a_bad_device_is_named_with_its_key(runtime, tmp_path, change, expected):
    message = refusal(runtime, write_config(tmp_path, devices=[{**ROOF, **change}]))
    assert 'config.json, device "roof"' in message
    assert expected in message


BAD_CONFIGS = [
    ({"devices": []}, '"devices" is empty'),
    ({"devices": ROOF}, '"devices" must be a list'),
    ({"devices": [ROOF, ROOF]}, 'two devices have this "name"'),
    ({"devices": [ROOF, {"url": ROOF["url"]}]}, 'device 2: "name" is missing'),
    ({"devices": [{**ROOF, "name": "a/b"}]}, '"name" must be text'),
    ({"name": "attic/#"}, '"name" must be text'),
    ({"name": "attic\n"}, '"name" must be text'),
    ({"mqqt": {}}, 'did you mean "mqtt"?'),
    ({"wifi": {"password": SECRET}}, '"wifi": "ssid" is missing'),
    ({"wifi": {"ssid": "a", "pasword": SECRET}}, 'did you mean "password"?'),
    ({"wifi": {"ssid": "a", "password": 12345678}}, '"password" must be text in quotes'),
    ({"wifi": {"ssid": "a", "country": "Germany"}}, '"country" must be two letters'),
    ({"mqtt": {"host": "127.0.0.1:1883"}}, '"port" is its own key'),
    ({"mqtt": {"host": f"mqtt://a:{SECRET}@127.0.0.1"}}, "a bare name or address"),
    ({"mqtt": {"host": "h", "port": "1883"}}, '"port" must be a whole number'),
    ({"mqtt": {"host": "h", "password": SECRET}}, '"password" needs a "user"'),
    ({"mqtt": {"host": "h", "tls": True}}, '{"verify": false}'),
    ({"mqtt": {"host": "h", "tls": {"ca": "ca.pem"}}}, 'no file "ca.pem"'),
    ({"mqtt": {"host": "h", "discovery": "ha/#"}}, "a topic prefix"),
]


@pytest.mark.parametrize(("change", "expected"), BAD_CONFIGS, ids=lambda value: str(value)[:40])
def test_a_bad_config_names_the_key(runtime, tmp_path, change, expected):
    assert expected in refusal(runtime, write_config(tmp_path, **{"devices": [ROOF], **change}))


EVERY_KEY = {
    "name": "attic",
    "wifi": {**WIFI, "country": "DE"},
    "mqtt": {"host": "h", "user": "u", "discovery": "ha", "tls": {"verify": False}},
    "devices": [
        {
            **ROOF,
            "auth": ["admin", SECRET],
            "login": [{"path": "/", "form": "form", "data": [["key", "${md5:${password}}"]]}],
            "logout": [{"path": "/out", "method": "POST", "headers": {"A": "b"}}],
            "login_page": {"css": "form"},
            "cookies": {"a": "${user}"},
            "computed": {"sum": {"unit": "W"}},
            "charset": "utf-8",
            "fields": {
                "a": {"any": [{"css": "p", "publish": {"state_class": "total"}}]},
                "b": {"each": "p", "key": "c", "fields": {"c": {"css": "i", "publish": {}}}},
            },
        }
    ],
}
STRANGE_VALUES = (None, True, -1, "é${", [], [None, {}], {"": []})


def places(holder, path=()):
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        yield (*path, key)
        if isinstance(holder[key], (dict, list)):
            yield from places(holder[key], (*path, key))


@pytest.fixture
def cpython():
    """The stricter about types, and the quicker at this."""
    with start("cpython") as runtime:
        yield runtime


def test_any_value_in_any_place_is_taken_or_refused_in_words(cpython, tmp_path):
    assert check(cpython, write_config(tmp_path, **EVERY_KEY))
    crashes = []
    for *outer, key in places(EVERY_KEY):
        for value in STRANGE_VALUES:
            holder = config = copy.deepcopy(EVERY_KEY)
            for step in outer:
                holder = holder[step]
            holder[key] = value
            try:
                check(cpython, write_config(tmp_path, **config))
            except Raised as error:
                if error.type != "ConfigError" or SECRET in error.message:
                    crashes.append((*outer, key, value, str(error)))
    assert crashes == []


def test_only_a_board_needs_wifi(runtime, tmp_path):
    assert 'a board needs "wifi"' in refusal(runtime, write_config(tmp_path, devices=[ROOF]), PICO)
    assert check(runtime, write_config(tmp_path, devices=[ROOF], wifi=WIFI), PICO)["wifi"] == WIFI
    assert check(runtime, write_config(tmp_path, devices=[ROOF], wifi=False), PICO)["devices"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16-le", "utf-16-be"])
def test_a_config_from_a_windows_editor_loads(runtime, tmp_path, encoding):
    name = "Wärme 🔥"
    text = json.dumps({"devices": [{**ROOF, "name": name}]}, indent="\t", ensure_ascii=False)
    mark = "\ufeff" if "16" in encoding else ""
    path = tmp_path / "config.json"
    path.write_bytes((mark + text.replace("\n", "\r\n") + "\r\n").encode(encoding))
    assert check(runtime, path)["devices"][0]["name"] == name


@pytest.mark.parametrize("text", ["Wärme 🔥", '\\d":,}\t\\'])
def test_escaped_characters_load_as_themselves(runtime, tmp_path, text):
    path = tmp_path / "config.json"
    path.write_text(json.dumps({"devices": [{**ROOF, "auth": ["a", text]}]}))
    assert check(runtime, path)["devices"][0]["auth"][1] == text


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('{"name": "Küche"}'.encode("cp1252"), "save it as UTF-8"),
        (b'{\n"name": "a",\n// the roof\n"devices": []}', "line 3: this is not JSON"),
        ('{\n"name": \u201ca\u201d}'.encode(), "line 2: this is not JSON"),
        (b'{"name": "a",\n"match": "(\\d+)"}', "line 2: this is not JSON"),
        (b'{\n\n"password": "C:\\users"}', "line 3: this is not JSON"),
        (b'{\n"user": , "password": "hunter2", "port": 1}', "line 2: this is not JSON"),
        (b'{"mqtt": {\n"port": }}', "line 2: this is not JSON"),
        (b'{"name": "a,\n"ntp": "b,\n"devices": []}', "line 1: this is not JSON"),
        (b'{"a": {"b": 1}, "b": "{",\n"a" : 2}', 'line 2: the key "a" is there twice'),
        (b'{"name": "a",\n"ntp" "devices": []}', "line 2: this is not JSON"),
        (b'{"name": "a"\n"b"}', "line 2: this is not JSON"),
        (b"", "this is not JSON"),
        (b"[]", "must be an object"),
    ],
)
def test_a_file_that_is_no_config_says_why(runtime, tmp_path, content, expected):
    (tmp_path / "config.json").write_bytes(content)
    assert expected in refusal(runtime, tmp_path / "config.json")


COMMAS = """{"name": "attic",
 "devices": [{"name": "roof", "url": "http://127.0.0.1:9/",
   "auth": ["a, ]", "\\", :"],
   "fields": {"w": "p"}}]}"""


@pytest.mark.parametrize(
    ("right", "wrong", "line"),
    [
        ('"attic",', '"attic"', 1),
        ('9/",', '9/",,', 2),
        ('"a, ]", ', '"a, ]" ', 3),
        (':"]', ':",]', 3),
        ('"p"}}', '"p"},\n}', 4),
        ('"w":', '"w"', 4),
    ],
)
def test_a_comma_too_few_or_too_many_is_a_warning(runtime, tmp_path, right, wrong, line):
    path = tmp_path / "config.json"
    path.write_text(COMMAS)
    clean = check(runtime, path)
    assert runtime.call("device_probe.warnings", str(path)) == []
    path.write_text(COMMAS.replace(right, wrong))
    assert check(runtime, path) == clean
    assert runtime.call("device_probe.warnings", str(path)) == [f"{path}, line {line}"]
    assert json.loads(runtime.call("device_probe.reread", str(path))) == json.loads(COMMAS)


def test_a_missing_file_is_named(runtime, tmp_path):
    assert "absent.json: cannot read" in refusal(runtime, tmp_path / "absent.json")


def test_a_device_changes_adds_and_removes_the_fields_of_its_profile(runtime, tmp_path):
    pages = [
        {"path": "/a", "fields": {"a": "#a", "b": "#b"}},
        {"path": "/c", "fields": {"c": "#c"}},
        {"path": "/d", "fields": {"d": "#d"}},
    ]
    (tmp_path / "mine.json").write_text(json.dumps({"interval": 5, "timeout": 3, "pages": pages}))
    fields = {"b": None, "c": "#other", "d": None, "e": "#e"}
    entry = {**ROOF, "profile": "mine", "interval": 9, "fields": fields, "comment": "why"}
    device = check(runtime, write_config(tmp_path, devices=[entry]))["devices"][0]
    assert (device["interval"], device["timeout"]) == (9, 3)
    assert device["pages"] == [
        {"path": "/a", "fields": {"a": "#a", "e": "#e"}},
        {"path": "/c", "fields": {"c": "#other"}},
    ]


def test_removing_a_field_that_is_not_there_is_a_misspelling(runtime, tmp_path):
    entry = {**ROOF, "profile": "omnik", "fields": {"alram": None}}
    assert 'did you mean "alarm"?' in refusal(runtime, write_config(tmp_path, devices=[entry]))


def test_the_owners_profile_and_hook_come_before_the_ready_ones(runtime, tmp_path):
    (tmp_path / "profiles").mkdir()
    (tmp_path / "profiles/omnik.json").write_text('{"hook": "mine", "fields": {"a": "p"}}')
    (tmp_path / "profiles/mine.py").write_text("")
    config = check(runtime, write_config(tmp_path, devices=[{**ROOF, "profile": "omnik"}]))
    names = ("profiles/omnik.json", "profiles/mine.py")
    assert config["files"] == {name: str(tmp_path / name) for name in names}


def test_a_hook_that_does_not_load_is_a_config_error(runtime, tmp_path):
    (tmp_path / "broken.py").write_text("def adjust(:\n")
    path = write_config(tmp_path, devices=[{**ROOF, "hook": "broken"}])
    assert 'the "hook" broken does not load: SyntaxError' in refusal(runtime, path)


def test_checking_needs_no_board_and_no_broker(runtime):
    with runtime.fresh() as fresh:
        check(fresh, ROOT / "examples/config.json")
        loaded = fresh.call("device_probe.loaded")
    assert "gateway.build" in loaded
    source = ROOT / "firmware/gateway"
    assert (source / "_mqtt").is_dir() and (source / "_hardware.py").is_file()
    assert not {"machine", "network", "gateway._mqtt", "gateway._hardware"} & set(loaded)
