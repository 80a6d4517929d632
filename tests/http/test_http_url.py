from urllib.parse import urlencode, urljoin

import pytest
from hypothesis import given
from hypothesis import strategies as st
from runtimes import Raised

# RFC 3986, section 5.4, against its base URL.
RFC_EXAMPLES = """g:h g:h  g ~/b/c/g  ./g ~/b/c/g  g/ ~/b/c/g/  /g ~/g  //g http://g
?y ~/b/c/d;p?y  g?y ~/b/c/g?y  #s ~/b/c/d;p?q#s  g#s ~/b/c/g#s  g?y#s ~/b/c/g?y#s  ;x ~/b/c/;x
g;x ~/b/c/g;x  g;x?y#s ~/b/c/g;x?y#s  . ~/b/c/  ./ ~/b/c/  .. ~/b/  ../ ~/b/  ../g ~/b/g  ../.. ~/
../../ ~/  ../../g ~/g  ../../../g ~/g  ../../../../g ~/g  /./g ~/g  /../g ~/g  g. ~/b/c/g.
.g ~/b/c/.g  g.. ~/b/c/g..  ..g ~/b/c/..g  ./../g ~/b/g  ./g/. ~/b/c/g/  g/./h ~/b/c/g/h
g/../h ~/b/c/h  g;x=1/./y ~/b/c/g;x=1/y  g;x=1/../y ~/b/c/y  g?y/./x ~/b/c/g?y/./x
g?y/../x ~/b/c/g?y/../x  g#s/./x ~/b/c/g#s/./x  g#s/../x ~/b/c/g#s/../x  http:g http:g"""
BASE = "http://a/b/c/d;p?q"


def call(runtime, *args):
    return runtime.call("http_probe.helper", *args)


def test_rfc_3986_examples(runtime):
    words = ["", BASE, *RFC_EXAMPLES.replace("~", "http://a").split()]
    for reference, expected in zip(words[::2], words[1::2], strict=True):
        assert call(runtime, "join_url", BASE, reference) == expected


@pytest.mark.parametrize(
    ("url", "parts"),
    [
        ("HTTP://Me:p@s:s@Host:81/A?b#c", ("http", "Me", "p@s:s", "host", 81, "/A", "b", "c")),
        (" https://[FE80::1]:8443\r\n", ("https", None, None, "fe80::1", 8443, "", None, None)),
        ("http://u@h:?#", ("http", "u", None, "h", None, "", "", "")),
        ("../é:b", (None, None, None, None, None, "../é:b", None, None)),
    ],
)
def test_parts(runtime, url, parts):
    assert call(runtime, "split_url", url) == parts


@pytest.mark.parametrize(
    "authority",
    ["h:65536", "h:1_0", "h:٣", "[::1", "[::1]x", "a b", "::1", "me:secret/x@h", "h\nx"],
)
def test_bad_urls(runtime, authority):
    with pytest.raises(Raised) as caught:
        call(runtime, "split_url", f"http://{authority}/?secret")
    assert caught.value.details["kind"] == "url" and "secret" not in caught.value.message


def test_urls_load_no_networking(runtime):
    with runtime.fresh() as fresh:
        call(fresh, "join_url", BASE, "g")
        assert set(fresh.call("http_probe.loaded")) - {"_cpython"} == {"_base", "_url", "_join"}


@given(st.lists(st.sampled_from([*"/:@[]?#%.aZ9 é\n", "//", "..", "http://"])).map("".join))
def test_any_text_splits_as_on_cpython_or_is_refused(runtime, text):
    import htmlparse_http

    try:
        expected = htmlparse_http.split_url(text)
    except htmlparse_http.HttpError:
        with pytest.raises(Raised, match="HttpError"):
            call(runtime, "split_url", text)
    else:
        parts = call(runtime, "split_url", text)
        assert parts[3:6] == (expected.host, expected.port, expected.path)


@given(st.lists(st.sampled_from([".", "..", "g", "é", ".h"]), min_size=1).map("/".join))
def test_paths_join_as_in_urllib(runtime, path):
    assert call(runtime, "join_url", BASE, path) == urljoin(BASE, path)


@given(st.lists(st.tuples(st.text(), st.text() | st.binary() | st.lists(st.integers(0, 99)))))
def test_forms_encode_as_in_urllib(runtime, pairs):
    assert call(runtime, "encode_form", pairs) == urlencode(pairs, doseq=True)


@given(st.binary())
def test_unquote_undoes_quote(runtime, data):
    assert call(runtime, "unquote", call(runtime, "quote", data) + "%+1%") == data + b"%+1%"
