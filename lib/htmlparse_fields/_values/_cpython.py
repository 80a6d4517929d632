"""The charsets that only CPython knows. No board loads this."""

import codecs

# Labels that Python lacks, and Python's names for charsets that mean a superset on the web.
_ON_THE_WEB = {
    label: codec
    for codec, labels in {
        "gb18030": "gb2312 gbk x-gbk csgb2312 gb_2312 gb_2312-80",
        "cp932": "shift_jis x-sjis windows-31j",
        "cp949": "euc_kr cseuckr csksc56011987 iso-ir-149 ks_c_5601-1989 ksc_5601 windows-949",
        "big5hkscs": "big5 cn-big5 x-x-big5",
        "euc_jp": "x-euc-jp cseucpkdfmtjapanese",
        "cp874": "tis-620 iso8859-11",
        "cp1254": "iso8859-9",
    }.items()
    for label in labels.split()
}


def _codec(charset: str) -> str:
    name = codecs.lookup(_ON_THE_WEB.get(charset) or charset.removeprefix("x-")).name
    # The page names the charset, and Python also has codecs such as unicode_escape and punycode.
    sample = "<a+b> \\u0041"
    if sample.encode().decode(name) != sample:
        raise LookupError(name)
    return _ON_THE_WEB.get(name, name)


def encode(text: str, charset: str) -> "bytes | None":
    try:
        return text.encode(_codec(charset))
    except (LookupError, ValueError):
        return None


def decode(data: bytes, charset: str) -> "str | None":
    try:
        return data.decode(_codec(charset))
    except (LookupError, ValueError):
        return None
