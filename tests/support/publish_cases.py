"""Fields and actions, and what `htmlparse check` says of them: None where they are right.

`make test-ha` shows each to the real Home Assistant, which must complain of the same ones.
"""

PAGE = """<p id=number>21.5<p id=text>5 W<p id=flag>on</p><p id=date>2024-05-06T07:08:09Z</p>
    <input type=checkbox name=box checked><li><b>a</b><i>7 W</i></li>"""


def sensor(spec, **publish):
    return {"fields": {"it": {**spec, "publish": publish}}}


def number(**publish):
    return sensor({"css": "#number", "type": "float"}, **publish)


def text(**publish):
    return sensor({"css": "#text"}, **publish)


def flag(**publish):
    return sensor({"css": "#flag", "type": "bool"}, **publish)


def mapped(state, **publish):
    return sensor({"css": "#flag", "map": {"on": state}}, **publish)


def record(inner, key="name", more=(), **publish):
    watts = {"css": "i", "type": "int", "publish": inner}
    spec = {"each": "li", "fields": {"name": "b", "watts": watts}, **dict(more)}
    return sensor({**spec, "key": key} if key else spec, **publish)


def control(kind, publish=None, **keys):
    path = "/" if kind == "button" else "/?${value}"
    action = {"type": kind, "requests": [{"path": path}], "publish": publish or {}, **keys}
    return {"fields": {"shown": "#text"}, "actions": {"it": action}}


SENSORS = [
    (number(unit="kWh", device_class="energy", state_class="total_increasing"), None),
    (number(unit="kwh", device_class="energy"), 'did you mean "kWh"?'),
    (number(unit="mw", device_class="power"), 'did you mean "MW" or "mW"?'),
    (number(unit="deg C", device_class="temperature"), 'did you mean "°C"?'),
    (number(unit="m3", device_class="gas"), 'did you mean "m³"?'),
    (number(unit="Mbps", device_class="data_rate"), 'did you mean "Mbit/s"?'),
    (number(unit="kW", device_class="energy"), 'or the class "power"'),
    (number(unit="dBmV", device_class="signal_strength"), '"dB" or "dBm", or no "device_class"'),
    (number(unit="pH", device_class="ph"), 'leave out "unit"'),
    (number(device_class="humidity"), 'wants a "unit" with the class "humidity": "%"'),
    (number(unit="dBmV"), None),
    (number(unit="\N{MICRO SIGN}g/m³", device_class="pm25"), None),
    (number(unit="EUR", device_class="monetary"), None),
    (number(unit="W", device_class="Power"), None),
    (number(device_class="power_factor"), None),
    (number(unit="°C", device_class="temprature"), 'did you mean "temperature"?'),
    (number(unit="W", device_class="watts"), 'did you mean "power"?'),
    (number(device_class="uptime"), 'use "duration"'),
    (number(unit="kWh", device_class="energy", state_class="measurement"), '"total_increasing"'),
    (number(state_class="measurement_angle"), 'only with the unit "°"'),
    (number(state_class="measurement_angle", unit="°"), None),
    (number(icon="flash"), 'did you mean "mdi:flash"?'),
    (number(icon="mdi: solar power"), 'did you mean "mdi:solar-power"?'),
    (number(icon="mdi:flash"), None),
    (sensor({"css": "#absent", "type": "float", "default": "n/a"}, unit="W"), '"default": null'),
    (sensor({"css": "#absent", "type": "float", "default": 0}, unit="W"), None),
    (text(unit="W"), 'add "type": "float"'),
    (text(state_class="measurement"), '"state_class", and this is text'),
    (text(suggested_display_precision=0), "this is text"),
    (text(unit=" "), None),
    (text(device_class="connectivity"), '"type": "bool"'),
    (text(options=["5 W"]), '"device_class": "enum"'),
    (text(options=["5 W"], device_class="enum"), None),
    (text(options=[], device_class="enum"), 'empty "options"'),
    (text(options=["5 W"], device_class="enum", unit="W"), 'no "unit" with the class "enum"'),
    (text(device_class="enum", state_class="total"), 'leave out "state_class"'),
    (sensor({"css": "#date"}, device_class="timestamp"), None),
    (sensor({"any": ["#absent", "#number"], "type": "float"}, unit="W"), None),
    (sensor({"any": ["#absent", "#text"]}, unit="W"), "this is text"),
    (sensor({"input": "box"}, device_class="connectivity"), None),
    (flag(device_class="power"), None),
    (flag(device_class="conectivity"), 'binary sensor; did you mean "connectivity"?'),
    (flag(device_class="voltage"), "not for true and false"),
    (mapped(1, unit="W"), None),
    (mapped("1", unit="W"), None),
    (mapped("high", unit="W"), 'let "map" give numbers'),
    (mapped(True, device_class="running"), None),
    (mapped(1, device_class="enum", options=[1]), "put each in quotes"),
    (mapped("Eco", device_class="enum", options=["eco"]), 'ignores the state "Eco"'),
    (record({"unit": "W"}, device_class="power"), None),
    (record({"unit": "V"}, device_class="power"), 'field "it", "watts": '),
    (record({"icon": "flash"}, key=None), None),
    (record({"icon": "flash"}, key=None, more={"index": 0}), 'did you mean "mdi:flash"?'),
    (record(False, icon="flash"), None),
    ({"fields": {"it": "#text", "_hidden": {"css": "#text", "publish": {"unit": "W"}}}}, None),
]
CONTROLS = [
    (control("button", {"device_class": "restart"}), None),
    (control("button", {"device_class": "reboot"}), "choose from identify, restart, update"),
    (control("button", {"icon": "restart"}), 'did you mean "mdi:restart"?'),
    (control("switch", {"device_class": "outlet"}), None),
    (control("switch", {"device_class": "outlets"}), 'for a switch; did you mean "outlet"?'),
    (control("number", {"device_class": "power", "unit": "W"}, min=0, max=9, step="0.001"), None),
    (control("number", {"device_class": "enum"}, min=0, max=9), 'no class "enum" for a number'),
    (control("number", min=0, max=9, step="0.0005"), '"step" under 0.001'),
    (control("select", values=["Eco", "Boost"]), None),
]
CASES = SENSORS + CONTROLS
