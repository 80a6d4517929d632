"""`htmlparse suggest URL` logs in, or says that it met a login form."""

import json

import pytest
from htmlparse_cli._main import main
from standin_devices import PASSWORD, STATUS, USER, Device, FormDevice

CREDENTIALS = "--user", USER, "--password", PASSWORD


def test_it_logs_in_and_so_does_its_draft(tmp_path, capsys):
    with FormDevice({"/status": STATUS}) as device:
        url, profile = device.url + "/status", tmp_path / "mine.json"
        assert main(["suggest", url, *CREDENTIALS]) == 0
        text, notes = capsys.readouterr()
        assert "s3cr" not in text + notes and '"auth"' in notes
        profile.write_text(text, encoding="utf-8")
        assert main(["extract", url, str(profile), *CREDENTIALS]) == 0
        assert json.loads(capsys.readouterr().out) == {"power": 219, "total": 9876543210}
        assert main(["suggest", url, "219 W", "--json", *CREDENTIALS]) == 0
        assert json.loads(capsys.readouterr().out)[0] == {"label": "Power"}


@pytest.mark.parametrize(
    ("options", "attempts"), [((), 0), (("--user", USER, "--password", "wrong"), 1)]
)
def test_without_the_password_it_drafts_nothing(capsys, options, attempts):
    with FormDevice({"/status": STATUS}) as device:
        assert main(["suggest", device.url + "/status", *options]) == 2
        assert device.attempts == attempts
    text, notes = capsys.readouterr()
    assert text == "" and "login form" in notes


@pytest.mark.parametrize(
    "form",
    [
        "<script src=md5.js></script><form method=post><input type=password name=p><button>Log in",
        "<p>Model: X1<form method=post><input type=password name=p><input type=submit value=OK>",
        "<p>Model: X1<form method=post><input type=password name=p><button>Save",
    ],
)
def test_a_form_that_it_cannot_be_sure_of_is_not_sent(capsys, form):
    with Device({"/": form}) as device:
        assert main(["suggest", device.url, *CREDENTIALS]) != 0
        assert [(it.method, it.path) for it in device.requests] == [("GET", "/")]
    text, notes = capsys.readouterr()
    assert text == "" and "login form" in notes
