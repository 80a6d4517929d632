"""Made-up recordings, one for each way in which cable modems are known to deliver channels."""

import json

from recordings import entry

# No other number of a channel equals one of these, and two channels share the first.
SNRS = [round(36.1 + n * 0.2, 1) for n in (0, *range(31))]
OFDM_SNRS = [43.3, 44.7]
ALL_SNRS = SNRS + OFDM_SNRS
HEADINGS = ["Channel", "Lock Status", "Modulation", "Channel ID", "Frequency", "Power", "SNR"]
HEADINGS += ["Correctables", "Uncorrectables"]


def rows(snrs=SNRS, units=True):
    hz, dbmv, db = (" Hz", " dBmV", " dB") if units else ("", "", "")
    return [
        [str(n), "Locked", "QAM256", str(n * 7 % 67), f"{(400 + 6 * n) * 10**6}{hz}"]
        + [f"{n % 9 - 3}.4{dbmv}", f"{snr}{db}", str(n * n * 113), str(n % 3 * 1001)]
        for n, snr in enumerate(snrs, 1)
    ]


def objects(names, snrs=SNRS, units=False):
    """A name of `-` leaves that column out."""
    pairs = (zip(names.split(), row, strict=True) for row in rows(snrs, units))
    return [{name: text for name, text in row if name != "-"} for row in pairs]


def tr(cells, cell="<td>%s</td>"):
    return "<tr>" + "".join(cell % text for text in cells) + "</tr>\n"


def page(body, script=""):
    return f"<html><head><title>Modem</title><script>{script}</script></head><body>{body}</body>"


def table(body, headings=HEADINGS, title="Downstream", cell="<td><strong>%s</strong></td>"):
    top = f"<tr><th colspan={len(headings)}>{title}</th></tr>" if title else ""
    return f"<table>{top}{tr(headings, cell)}{''.join(map(tr, body))}</table>"


def transposed(body, label, cell, names=HEADINGS):
    columns = zip(names, *body, strict=True)
    lines = (tr(it[1:], cell).replace("<tr>", "<tr>" + label % it[0]) for it in columns)
    return "<tbody>" + "".join(lines) + "</tbody>"


def tag_values(function, body):
    cells = "|".join([str(len(body)), *(cell for row in body for cell in row)])
    return f"""function {function}()\n{{
    /* var tagValueList = "1|1|Locked|QAM64|9|1 Hz|1.0|22.2|0|0|"; */
    var tagValueList = '{cells}|';\n    return tagValueList.split("|");\n}}\n"""


def caret(body):
    return "|+|".join("^".join(row) + "^" for row in body)


def xml_rows(tag, items):
    elements = ("".join(f"<{name}>{text}</{name}>" for name, text in it.items()) for it in items)
    return "".join(f"<{tag}>{it}</{tag}>" for it in elements)


IDLE = [
    [str(n), "Not Locked", "Unknown", "0", "0 Hz", "0.0 dBmV", "0.0 dB", "0", "0"] for n in (33, 34)
]
OFDM = rows(OFDM_SNRS)
PLAIN = rows(units=False)
STATION = objects("- LockStatus Modulation ChannelID Frequency PowerLevel SNRLevel - -")
COMPAL = objects("- - mod chid freq pow snr PreRs PostRs")
HNAP = {
    "SOAPAction": '"http://purenetworks.com/HNAP1/GetMultipleHNAPs"',
    "HNAP_AUTH": "A" * 64 + " 1",
}
JSON_REQ = {
    "request": {
        "id": 7,
        "session-id": 1804289383,
        "priority": False,
        "actions": [{"id": 0, "method": "getValue", "xpath": "Device/Docsis/Downstreams"}],
        "cnonce": 2846930886,
        "auth-key": "9d1c0e3b7a5f42c68e0b1d2a3c4f5e67",
    }
}

# Each has the entries, and the SNRs that its draft must read.
MODEMS = {
    "tables": (
        [entry("/s.asp", page(table(rows() + IDLE) + table(OFDM, title="Downstream OFDM")))],
        ALL_SNRS,
    ),
    "no channel numbers, and idle rows": (
        [entry("/s.html", page(table([r[3:] for r in rows() + IDLE], HEADINGS[3:])))],
        SNRS,
    ),
    "headings outside a row": (
        [entry("/s.html", page(table(rows()).replace("</th></tr><tr>", "</th></tr>")))],
        SNRS,
    ),
    "headings in plain cells": (
        [entry("/s.asp", page(table(PLAIN, title="", cell="<td class=h>&nbsp;%s</td>")))],
        SNRS,
    ),
    "an empty corner": (
        [
            entry(
                "/cgi-bin/status_cgi",
                page(
                    table(
                        [[f"Downstream {r[0]}", *r[3:]] for r in rows()],
                        ["", *HEADINGS[3:]],
                        "",
                        "<td>%s</td>",
                    )
                ),
            )
        ],
        SNRS,
    ),
    "headings that a script writes": (
        [
            entry(
                "/s.asp", page(table(rows(), "abcdefghi", "", "<td><script>dw(v%s)</script></td>"))
            )
        ],
        SNRS,
    ),
    "headings that a script translates": (
        [entry("/s.html", page(table(PLAIN, "abcdefghi", "", "<th data-i18n=%s></th>")))],
        SNRS,
    ),
    "two tables in one": (
        [
            entry(
                "/s.htm",
                page((table(rows()) + table(OFDM, title="OFDM")).replace("</table><table>", "")),
            )
        ],
        ALL_SNRS,
    ),
    "transposed": (
        [
            entry(
                "/s.htm",
                page(f"<table>{transposed(rows(), '<td>%s</td>', '<td>%s&nbsp;</td>')}</table>"),
            )
        ],
        SNRS,
    ),
    "transposed, with blocks": (
        [
            entry(
                "/network_setup.jst",
                page(
                    "<table><thead><tr><td>Downstream<td colspan=32>Channel Bonding Value</thead>"
                    + transposed(
                        rows(), "<th class=row-label>%s</td>", "<td><div class=w>%s</div></td>"
                    )
                    + "</table>"
                ),
            )
        ],
        SNRS,
    ),
    "lists in functions": (
        [
            entry(
                "/DocsisStatus.htm",
                page(
                    table([]),
                    tag_values(
                        "InitDsTableTagValue",
                        [r[:5] + p[5:] for r, p in zip(rows(), PLAIN, strict=True)],
                    )
                    + tag_values(
                        "InitDsOfdmTableTagValue",
                        [[*r[:2], "0 ,1 ,2", *r[3:7], "148 ~ 3947", *r[7:]] for r in OFDM],
                    ),
                ),
            )
        ],
        ALL_SNRS,
    ),
    "carets over HNAP": (
        [
            entry(
                "/HNAP1/",
                {
                    "GetMultipleHNAPsResponse": {
                        "GetDownstreamResponse": {
                            "Channel": caret(PLAIN),
                            "GetDownstreamResult": "OK",
                        }
                    }
                },
                post={"GetMultipleHNAPs": {"GetDownstream": ""}},
                sent=HNAP,
            )
        ],
        SNRS,
    ),
    "JSON of strings with units": (
        [
            entry(
                "/api/v1/modem/exUSTbl,exDSTbl,USTbl,DSTbl?_=1767225600000",
                {
                    "error": "ok",
                    "data": {
                        "DSTbl": objects(
                            "__id LockStatus Modulation ChannelID Frequency PowerLevel SNRLevel Correcteds Uncorrectables",
                            units=True,
                        ),
                        "exDSTbl": objects(
                            "__id LockStatus FFT ChannelID CentralFrequency PowerLevel SNRLevel - -",
                            OFDM_SNRS[:1],
                            True,
                        ),
                    },
                },
            )
        ],
        SNRS + OFDM_SNRS[:1],
    ),
    "JSON with odd names, served as HTML": (
        [
            entry(
                "/setup.cgi?todo=RF_DS_param",
                json.dumps(
                    {
                        "nodes": objects(
                            "numD - qamD DCIDD FreqD PowerD SNRD correctedsD uncorrectedsD"
                        )
                    }
                ),
            )
        ],
        SNRS,
    ),
    "JSON in a script": (
        [
            entry(
                "/php/status_docsis_data.php",
                f"<script>json_dsData = {json.dumps(STATION)};</script>",
            )
        ],
        SNRS,
    ),
    "JSON in a script's string": (
        [entry("/cm_info.asp", page("", f"var cm_conn_json = '{json.dumps({'ds': STATION})}';"))],
        SNRS,
    ),
    "JSON in a JSON string": (
        [
            entry(
                "/php/ajaxGet_status_data.php",
                ["331000000", "Locked", 4, json.dumps(PLAIN), json.dumps(rows(OFDM_SNRS, False))],
            )
        ],
        ALL_SNRS,
    ),
    "arrays of arrays": ([entry("/data/ds.json", {"rows": PLAIN})], SNRS),
    "an array for each column": (
        [
            entry(
                "/ds.js",
                f"var dsId = {[int(r[3]) for r in PLAIN]};\nvar dsSnr = {SNRS};",
                kind="text/javascript",
            )
        ],
        SNRS,
    ),
    "a member for each OID": (
        [
            entry(
                "/getRouterStatus?_n=12345&_=1767225600000",
                {
                    f"1.3.6.1.2.1.10.127.1.1.4.1.{column}.{row[0]}": row[column + 1].replace(
                        ".", ""
                    )
                    for column in range(1, 8)
                    for row in PLAIN
                },
            )
        ],
        SNRS,
    ),
    "a signed call in a form": (
        [
            entry(
                "/cgi/json-req",
                {
                    "reply": {
                        "id": 7,
                        "actions": [
                            {
                                "id": 0,
                                "callbacks": [
                                    {
                                        "uid": 1,
                                        "parameters": {
                                            "value": objects(
                                                "uid LockStatus Modulation ChannelID Frequency PowerLevel SNR - -"
                                            )
                                        },
                                    }
                                ],
                            }
                        ],
                    }
                },
                post="req=" + json.dumps(JSON_REQ, separators=(",", ":")),
            )
        ],
        SNRS,
    ),
    "XML by function number": (
        [
            entry("/index.html", page(""), got={"Set-Cookie": "sessionToken=1804289383"}),
            entry(
                "/xml/getter.xml",
                f'<?xml version="1.0"?><downstream_table><ds_num>32</ds_num>{xml_rows("downstream", COMPAL)}</downstream_table>',
                kind="text/xml",
                post="token=1804289383&fun=10",
                got={"Set-Cookie": "sessionToken=846930886"},
            ),
            entry(
                "/xml/getter.xml",
                "<?xml version='1.0'?><cm><uptime>5</uptime></cm>",
                kind="text/xml",
                post="token=846930886&fun=2",
            ),
        ],
        SNRS,
    ),
    "XML with no id": (
        [
            entry(
                "/ds.xml",
                f"<t>{xml_rows('ds', objects('- - mod - freq pow snr - -'))}</t>",
                kind="text/xml",
            )
        ],
        SNRS,
    ),
    "JSON with no id": ([entry("/ds", objects("- - mod - - pow snr - -"))], SNRS),
    "lines of text": ([entry("/ds.cgi", "\n".join(map(",".join, PLAIN)), kind="text/plain")], SNRS),
    "a POST for a view": (
        [
            entry(
                "/data.lua",
                {
                    "data": {
                        "channelDs": {
                            "docsis30": objects(
                                "channel - type channelID frequency powerLevel mse corrErrors nonCorrErrors"
                            )
                        }
                    }
                },
                post="xhr=1&lang=de&page=docInfo&xhrId=all&no_sidrenew=",
            )
        ],
        SNRS,
    ),
    "a POST that only names its topic": (
        [entry("/cgi-bin/docsis.cgi", {"ds": STATION}, post={"cmd": "dsinfo"})],
        SNRS,
    ),
}
