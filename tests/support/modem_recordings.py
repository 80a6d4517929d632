"""Made-up recordings, one for each way in which cable modems are known to deliver channels."""

import json

from recordings import entry

# No other number of a channel equals one of these, and two channels share the first.
SNRS = [round(36.1 + n * 0.2, 1) for n in (0, *range(31))]
OFDM_SNRS = [43.3, 44.7]
HEADINGS = ["Channel", "Lock Status", "Modulation", "Channel ID", "Frequency", "Power", "SNR"]
HEADINGS += ["Correctables", "Uncorrectables"]
MEMBERS = "uid Lock Modulation ChannelID Frequency PowerLevel SNRLevel Correcteds Uncorrect"

MODEMS = {}  # each has the entries, and the SNRs that its draft must read


def add(name, *entries, ofdm=False):
    MODEMS[name] = entries, SNRS + OFDM_SNRS * ofdm


def rows(snrs=SNRS, units=True):
    hz, dbmv, db = (" Hz", " dBmV", " dB") if units else ("", "", "")
    return [
        [str(n), "Locked", "QAM256", str(n * 7 % 67), f"{(400 + 6 * n) * 10**6}{hz}"]
        + [f"{n % 9 - 3}.4{dbmv}", f"{snr}{db}", str(n * n * 113), str(n % 3 * 1001)]
        for n, snr in enumerate(snrs, 1)
    ]


PLAIN, OFDM = rows(units=False), rows(OFDM_SNRS)
IDLE = [[n, "Not Locked", "Unknown", "0", "0 Hz", "0 dBmV", "0 dB", "0", "0"] for n in ("33", "34")]


def objects(names=MEMBERS, body=PLAIN):
    """A name of `-` leaves that column out."""
    pairs = (zip(names.split(), row, strict=True) for row in body)
    return [{name: text for name, text in row if name != "-"} for row in pairs]


# Tables


def page(body, script=""):
    text = f"<html><head><title>Modem</title><script>{script}</script></head><body>{body}</body>"
    return entry("/status.htm", text)


def tr(cells, cell="<td>%s</td>"):
    return "<tr>" + "".join(cell % text for text in cells) + "</tr>\n"


def table(body, headings=HEADINGS, title="Downstream", cell="<td><strong>%s</strong></td>"):
    top = f"<tr><th colspan={len(headings)}>{title}</th></tr>" if title else ""
    return f"<table>{top}{tr(headings, cell)}{''.join(map(tr, body))}</table>"


def transposed(label, cell, head=""):
    columns = zip(HEADINGS, *rows(), strict=True)
    lines = (tr(it[1:], cell).replace("<tr>", "<tr>" + label % it[0]) for it in columns)
    return page(f"<table>{head}<tbody>{''.join(lines)}</table>")


both = table(rows() + IDLE) + table(OFDM, title="Downstream OFDM")
add("two tables", page(both), ofdm=True)
add("two tables in one", page(both.replace("</table><table>", "")), ofdm=True)
add("idle rows with one id", page(table([row[3:] for row in rows() + IDLE], HEADINGS[3:])))
add("headings outside a row", page(table(rows()).replace("</th></tr><tr>", "</th></tr>")))
add("plain headings", page(table(PLAIN, title="", cell="<td class=h>&nbsp;%s</td>")))
named = [[f"Downstream {row[0]}", *row[3:]] for row in rows()]
add("an empty corner", page(table(named, ["", *HEADINGS[3:]], "", "<td>%s</td>")))
add("written headings", page(table(rows(), "abcdefghi", "", "<td><script>dw(v%s)</script></td>")))
add("translated headings", page(table(PLAIN, "abcdefghi", "", "<th data-i18n=%s></th>")))
head = "<thead><tr><td rowspan=2><td rowspan=2>FFT<td colspan=2>RxMER(dB)<tr>"
head += "<td>Pilot<td>Data</thead>"
body = "".join(tr([f"Downstream {n}", "4K", "49", snr]) for n, snr in enumerate(OFDM_SNRS, 1))
others = "<table><tr><th>FFT<th>Power<tr><td>2K<td>40</table>"
add("sub-headings", page(f"{table(rows())}<table>{head}{body}</table>{others}"), ofdm=True)
add("transposed", transposed("<td>%s</td>", "<td>%s&nbsp;</td>"))
banner = "<thead><tr><td>Downstream<td colspan=32>Channel Bonding Value</thead>"
add("transposed blocks", transposed("<th class=l>%s</td>", "<td><div class=w>%s</div>", banner))


# Tables with no <table>


def divs(cells, row="<div class=row>%s</div>", cell="<div class=cell>%s</div>"):
    return row % "".join(cell % text for text in cells)


def grid(body, **markup):
    return "".join(divs(row, **markup) for row in body)


add("a grid of divs", page(f"<div>{grid([HEADINGS, *rows(), *IDLE])}<div>Total</div></div>"))
nested = grid(PLAIN, cell="<div><i></i><span>%s</span></div>")
add("divs under a head", page(f"<div>{divs(HEADINGS)}</div><div id=ds>{nested}</div>"))
add("divs with no headings", page(f"<div>{grid(PLAIN)}</div>"))
add("divs with no rows", page(f"<div class=grid>{grid([HEADINGS, *rows()], row='%s')}</div>"))


def aligned(body, width=15, end="\n"):
    return "".join(" ".join(text.rjust(width) for text in row) + end for row in body)


add("columns in a pre", page(f"<pre>{aligned([HEADINGS, ['-' * 9], *rows(), *IDLE])}</pre>"))
add("close columns in a pre", page(f"<pre>{aligned(PLAIN + IDLE, 1)}</pre>"))
lines = [["Downstream"], HEADINGS, *rows(), [], ["OFDM"], HEADINGS, *OFDM]
add("two tables in a pre", page("<pre>" + aligned(lines, end="\r\n") + "</pre>"), ofdm=True)


# Packed rows


def tag_values(function, body):
    cells = "|".join([str(len(body)), *(cell for row in body for cell in row)])
    return f"""function {function}()\n{{
    /* var tagValueList = "1|1|Locked|QAM64|9|1 Hz|1.0|22.2|0|0|"; */
    var tagValueList = '{cells}|';\n    return tagValueList.split("|");\n}}\n"""


wide = [[*row[:2], "0 ,1 ,2", *row[3:7], "148 ~ 3947", *row[7:]] for row in OFDM]
functions = tag_values("InitDsTableTagValue", rows() + IDLE) + tag_values("InitOfdm", wide)
add("lists in functions", page(table([]), functions), ofdm=True)
carets = {"Channel": "|+|".join("^".join(row) + "^" for row in PLAIN), "GetDsResult": "OK"}
signed = {"SOAPAction": '"http://purenetworks.com/HNAP1/GetDs"', "HNAP_AUTH": "A" * 64 + " 1"}
add("HNAP", entry("/HNAP1/", {"GetDsResponse": carets}, post={"GetDs": ""}, sent=signed))
packed = carets["Channel"]
add("a list in an item", entry("/ds", [{"name": "ds", "value": packed}]))
items = [{"id": 1, "name": "up", "data": "5"}, {"id": 2, "name": "ds", "data": packed}]
add("a list in one of the items", entry("/ds", {"result": items}))
items = [{"channels": packed}, {"channels": "|+|".join("^".join(row) + "^" for row in OFDM)}]
add("a list in each item", entry("/ds", items), ofdm=True)
add("a list in an item, closed", entry("/ds", [{"ch": packed.replace("^|", "|")[:-1] + "|+|"}]))
items = [{"id": n, "row": "^".join(row) + "^"} for n, row in enumerate(PLAIN)]
add("a list of one row in each item", entry("/ds", {"channels": items}))
add("a list in a script's item", page("", f"var ds = {json.dumps([{'list': packed}])};"))
add("lines of text", entry("/ds.cgi", "\n".join(map(",".join, PLAIN)), kind="text/plain"))
calls = "".join(f"addRow({json.dumps(row)[1:-1]});" for row in PLAIN)
add("arguments of calls", page("", calls))


# JSON

tables = {"DSTbl": objects(body=rows()), "exDSTbl": objects(body=OFDM)}
add("units in strings", entry("/api/DSTbl,exDSTbl", {"error": "ok", "data": tables}), ofdm=True)
nodes = {"nodes": objects("numD - qamD DCIDD FreqD PowerD SNRD correctedsD uncorrectedsD")}
add("JSON as HTML", entry("/setup.cgi?todo=RF_DS_param", json.dumps(nodes)))
add("JSON with no id", entry("/ds", objects("- - mod - - pow snr - -")))
add("JSON in a script", page("", f"json_dsData = {json.dumps(objects())};"))
add("JSON in a script's string", page("", f"var conn = '{json.dumps({'ds': objects()})}';"))
add("JSON in JSON", entry("/status.php", ["331000000", 4, json.dumps(PLAIN)]))
add("objects in JSON in JSON", entry("/status.php", {"ds": json.dumps(objects())}))
add("arrays of arrays", entry("/ds.json", {"rows": PLAIN}))
add("an array for a column", entry("/ds.js", f"var dsSnr = {SNRS};", kind="text/javascript"))
add("numbered members", entry("/ds.json", {f"snr_{n}": it for n, it in enumerate(SNRS)}))
oids = {f"1.3.6.1.2.1.10.127.1.1.4.1.3.{row[0]}": row[7] for row in PLAIN}
oids |= {f"1.3.6.1.2.1.10.127.1.1.4.1.5.{row[0]}": row[6].replace(".", "") for row in PLAIN}
add("OIDs", entry("/getRouterStatus?_n=12345&_=1767225600000", oids))
add("a POST for a view", entry("/data.lua", {"ds": objects()}, post="xhr=1&page=docInfo&xhrId=all"))
add("a POST for a topic", entry("/docsis.cgi", {"ds": objects()}, post={"cmd": "dsinfo"}))
call = {"id": 0, "method": "getValue", "xpath": "Device/Docsis/Downstreams"}
request = {"id": 7, "session-id": 1804289383, "actions": [call], "auth-key": "9d1c0e3b7a5f42c6"}
answer = {"id": 0, "callbacks": [{"uid": 1, "parameters": {"value": objects()}}]}
posted = "req=" + json.dumps({"request": request}, separators=(",", ":"))
add("a batch in a form", entry("/cgi/json-req", {"reply": {"actions": [answer]}}, post=posted))


# XML


def xml(names):
    texts = ("".join(f"<{k}>{v}</{k}>" for k, v in row.items()) for row in objects(names))
    return f"<?xml version='1.0'?><t>{''.join(f'<ds>{it}</ds>' for it in texts)}</t>"


add("XML with no id", entry("/ds.xml", xml("- - mod - freq pow snr - -"), kind="text/xml"))
add(
    "XML by function number",
    entry("/", got={"Set-Cookie": "sessionToken=1804289383"}),
    entry("/xml/getter.xml", xml("- - mod chid freq pow snr - -"), post="token=1804289383&fun=10"),
    entry("/xml/getter.xml", "<cm><up>5</up></cm>", kind="text/xml", post="token=1804289383&fun=2"),
)
