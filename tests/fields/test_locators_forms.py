"""`input` and `form`."""

import pytest
from fields_support import error, outcome, value
from runtimes import Raised


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("<input name=n value=' a  &amp; b '>", " a  & b "),
        ("<INPUT ID=n VALUE=a>", "a"),
        ("<input name=n>", ""),
        ("<input name=N value=a><input name=nn value=b><input name=n value=c>", "c"),
        ("<p id=n><a name=n></a><input name=n value=a disabled>", "a"),
        ("<input name=n value=a value=b>", "a"),
        ("<input name=n type=password value=a>", "a"),
        ("<input name=n type=submit value=Go>", "Go"),
        ("<input name=n type=checkbox value=a>", False),
        ("<input name=n type=CheckBox checked=false>", True),
        ("<input name=n type=radio value=a><input name=n type=radio value=b checked>", "b"),
        ("<input name=n type=radio value=a checked><input name=n type=radio checked>", "on"),
        ("<select name=n><option value=a>A<option value=b selected>B</select>", "b"),
        ("<select name=n><option value=a>A<option value=b>B</select>", "a"),
        ("<select name=n><option disabled>a<option> b \n c </select>", "b c"),
        ("<select name=n><option selected>a<option selected>b</select>", "b"),
        ("<select name=n><option value=''>a</select>", ""),
        ("<select name=n><optgroup disabled><option>a</optgroup><option>b</select>", "b"),
        ("<select name=n><optgroup><option>a<optgroup><option selected>b</select>", "b"),
        ("<select name=n multiple><option selected>a<option>b<option selected>c", ["a", "c"]),
        ("<select name=n multiple><option>a</select>", []),
        ("<select name=n><option>a</select><select><option selected>b</select>", "a"),
        ("<table><tr><td><select name=n><option>a<td><option selected>b", "a"),
        ("<textarea name=n>\r\n a\r\n<b>&lt;</textarea>", " a\n<b><"),
        ("<textarea name=n></textarea>", ""),
        ("<template><input name=n value=a></template><input name=n value=b>", "b"),
        ("<table><input name=n value=a><tr><td></table>", "a"),
    ],
)
def test_input(runtime, page, expected):
    got = value(runtime, page, {"input": "n"})
    assert (got, type(got)) == (expected, type(expected))


@pytest.mark.parametrize("name", ["a.b[0]", "a b", 'a"b', "größe", "1"])
def test_any_name(runtime, name):
    assert value(runtime, f"<input name='{name}' value=v>", {"input": name}) == "v"


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        ("<input name=m>", "not found: input 'n'"),
        ("<input name=n type=radio value=a>", "none of its radio buttons is checked"),
        ("<select name=n></select>", "no option"),
        ("<input name=n value=" + "x" * 1025 + ">", "limits.value"),
        ("<input value=" + "x" * 3000 + " name=n>", "limits.value"),
        ("<textarea name=n>" + "x" * 1025, "limits.value"),
    ],
)
def test_an_input_without_a_value(runtime, page, cause):
    assert cause in error(runtime, page, {"input": "n"})


def test_a_long_value_of_another_control_does_no_harm(runtime):
    page = f"<input name=state value={'x' * 5000}><input value={'x' * 5000} name=m>"
    assert value(runtime, page + "<input name=n value=a>", {"input": "n"}) == "a"


def test_controls_of_one_name(runtime):
    page = "<input type=checkbox name=n checked><input type=checkbox name=n><input name=n value=a>"
    assert value(runtime, page, {"input": "n", "all": True}) == [True, False, "a"]


def test_each_form_has_its_own_radio_group(runtime):
    radio = "<input type=radio name=n checked value={}>".format
    page = f"<form>{radio('a')}</form><form>{radio('b')}{radio('c')}</form>"
    assert value(runtime, page, {"input": "n", "all": True}) == ["a", "c"]
    page = f"<form>{radio('a')}</form>{radio('b')}"
    assert value(runtime, page, {"input": "n", "all": True}) == ["a", "b"]


def test_an_input_is_shaped(runtime):
    page = "<input name=a value=1.2.3><select name=b><option>1,2</select><textarea name=c>4\n5"
    fields = {
        "a": {"input": "a", "split": ".", "type": "int"},
        "b": {"input": "b", "split": ",", "part": 1},
        "c": {"input": "c", "split": "\n", "part": -1},
    }
    assert outcome(runtime, page, fields) == ({"a": [1, 2, 3], "b": "2", "c": "5"}, {})


@pytest.mark.parametrize(
    ("controls", "expected"),
    [
        ("", {}),
        ("<input name=a value=1><input name=b><input value=2><input name=''>", {"a": "1", "b": ""}),
        ("<input id=a value=1>", {}),
        ("<input type=checkbox name=a checked><input type=checkbox name=b>", {"a": "on"}),
        ("<input type=radio name=a value=1 checked><input type=radio name=a>", {"a": "1"}),
        ("<input type=radio name=a checked><input type=radio name=a value=2 checked>", {"a": "2"}),
        ("<input type=radio name=a checked><input type=radio name=a checked disabled>", {}),
        ("<input name=a value=1><input name=a value=2><input name=a>", {"a": ["1", "2", ""]}),
        ("<input type=SUBMIT name=a><input type=image name=b><input type=reset name=c>", {}),
        ("<input type=button name=a><button name=b value=1></button><input type=file name=c>", {}),
        ("<input name=a disabled><input name=b readonly type=odd value=1>", {"b": "1"}),
        ("<select name=a><option>1<option selected>2</select>", {"a": "2"}),
        ("<select name=a><option>1<option>2</select>", {"a": "1"}),
        ("<select name=a></select><select name=b size=2><option>1</select>", {}),
        ("<select name=a><option selected disabled>1<option>2</select>", {}),
        ("<select name=a multiple><option selected>1<option>2</select>", {"a": ["1"]}),
        ("<select name=a multiple><option>1</select>", {}),
        ("<textarea name=a>\n 1 </textarea>", {"a": " 1 "}),
        ("<fieldset disabled><p><input name=a></fieldset><input name=b>", {"b": ""}),
        ("<fieldset disabled><legend><input name=a></legend><input name=b></fieldset>", {"a": ""}),
        ("<fieldset disabled><legend></legend><legend><input name=a></legend></fieldset>", {}),
        ("<template><input name=a></template>", {}),
        ("<input name=größe value=&euro;>", {"größe": "€"}),
    ],
)
def test_what_a_form_submits(runtime, controls, expected):
    page = f"<input name=before><form>{controls}</form><input name=after>"
    assert value(runtime, page, {"form": "form"}) == expected


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("<form><input name=a></form><form><input name=b></form>", ["a", "b"]),
        ("<table><form><tr><td><input name=a></td></tr></form></table><input name=b>", ["a"]),
        ("<table><form><tr><td><input name=a></table><input name=b></form>", ["ab"]),
        ("<div><form></div><input name=a></form><input name=b>", ["a"]),
        ("<form><div></form><input name=a></div><input name=b>", ["a"]),
        ("<form><input name=a><form><input name=b></form><input name=c></form>", ["ab"]),
        ("<form><table><tr><td></form><input name=a></table><input name=b>", ["ab"]),
        ("<input name=a form=f><form id=f><input name=b></form><input name=c form=f>", ["abc"]),
        ("<form id=f></form><form><input name=a form=f><input name=b></form>", ["a", "b"]),
        ("<form><input name=a form=none><input name=b form=''><input name=c></form>", ["c"]),
        ("<form id=f></form><form id=f></form><input name=a form=f>", ["a", ""]),
        ("<form><input name=a>", ["a"]),
    ],
)
def test_which_form_owns_a_control(runtime, page, expected):
    forms = value(runtime, page, {"form": "form", "all": True})
    assert ["".join(sorted(form)) for form in forms] == expected


def test_forms_are_chosen_like_other_matches(runtime):
    page = "".join(f"<form name=f{n} action=/{n}><input name=a value={n}></form>" for n in "123")
    fields = {
        "named": {"form": "[name=f2]"},
        "action": {"form": "form[action$='3']", "type": "int"},
        "second": {"form": "form", "index": 1},
        "last": {"form": "form", "index": -1},
    }
    values, _ = outcome(runtime, page, fields)
    assert {name: form["a"] for name, form in values.items()} == {
        "named": "2",
        "action": 3,
        "second": "2",
        "last": "3",
    }


def test_a_selector_that_finds_no_form(runtime):
    assert "no <form>" in error(runtime, "<div id=f><input name=a></div>", {"form": "#f"})
    assert "not found" in error(runtime, "<input name=a>", {"form": "form"})


def test_a_control_that_fails_is_named_and_the_rest_are_kept(runtime):
    page = f"<form><input name=state value={'x' * 5000}><input name=a value=1></form>"
    values, errors = outcome(runtime, page, {"x": {"form": "form"}})
    assert values == {"x": {"state": None, "a": "1"}}
    assert "'state'" in errors["x"] and "limits.value" in errors["x"]


def test_passwords_can_be_left_out(runtime):
    page = "<form><input type=password name=p value=secret><input name=u value=me></form>"
    assert value(runtime, page, {"form": "form"}) == {"p": "secret", "u": "me"}
    assert value(runtime, page, {"form": "form"}, passwords=False) == {"u": "me"}
    sweep = {"css": "input", "attr": "value", "all": True}
    assert value(runtime, page, sweep, passwords=False) == ["me"]
    assert value(runtime, page, {"css": "[name=p]", "attr": "value"}, passwords=False) == "secret"


@pytest.mark.parametrize("field", [{"input": "p"}, {"form": "form"}])
def test_a_password_stays_out_of_the_error(runtime, field):
    page = "<form><input type=password name=p value=secret></form>"
    _, errors = outcome(runtime, page, {"x": {**field, "type": "int"}})
    assert "secret" not in errors["x"]


def test_a_form_counts_once_against_the_results(runtime):
    controls = [f"<input name=n{n:03} value=12345678>" for n in range(1000)]
    assert len(value(runtime, "<form>" + "".join(controls[:200]), {"form": "form"})) == 200
    with pytest.raises(Raised, match="LimitError.*limits.results"):
        outcome(runtime, "<form>" + "".join(controls), {"x": {"form": "form"}})


@pytest.mark.parametrize("name", ["v", "größe"])
def test_a_control_counts_once_by_its_name_or_id(runtime, name):
    page = (
        f"<input name={name} id={name} value=1><input name=x{name} value=0><p id={name}>0</p>"
        f"<button name=b id={name} value=2></button><input name={name.upper()} value=0>"
        f"<select name={name} id=s><option>3</select><textarea id={name}>4</textarea>"
    )
    field = {"input": name, "all": True}
    assert outcome(runtime, page.encode(), {"x": field})[0] == {"x": ["1", "2", "3", "4"]}


@pytest.mark.parametrize("name", ["v", "größe"])
def test_a_control_whose_name_did_not_fit_fails_the_field(runtime, name):
    long = "".join(f' {it}="{"x" * 1100}"' for it in "value type size checked selected".split())
    crowd = long + "".join(f' {it}="{"x" * 20}"' for it in ("multiple", "disabled", "id"))
    page = f"<input{crowd} name={name}><input name={name} value=2>".encode()
    assert "limits.value" in error(runtime, page, {"input": name})
    page = f'<input name={"x" * 1100} value="{"x" * 1100}"><input name={name} value=2>'.encode()
    if name.isascii():
        assert outcome(runtime, page, {"x": {"input": name}})[0] == {"x": "2"}


def test_a_textarea_is_read_inside_another_value(runtime):
    page = b"<div>a <textarea name=t>b\n c</textarea> d</div>"
    values = outcome(runtime, page, {"all": "div", "x": {"input": "t"}})[0]
    assert values["x"] == "b\n c" and values["all"].startswith("a ")
