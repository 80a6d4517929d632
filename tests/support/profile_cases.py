"""What each ready profile must read.

A case is the profile, its kind of device, the replies by path, and some of what they show. A reply
is bytes that we wrote, or the name of a saved one: see `saved`.
"""

import json
from decimal import Decimal as D

import profile_devices as devices
import profile_replies as ours
import standin_devices as standins
from standin_devices import Device


def saved(shared, name):
    """After a `#` comes the path of a reply in a recording, or a member of merged JSON replies."""
    if isinstance(name, bytes):
        return name
    file, _, part = name.partition("#")
    if (shared / "pages" / file).exists():
        page = (shared / "pages" / file).read_bytes()
        # The inverter's page was saved without the markup around its script.
        return b"<script>" + page + b"</script>" if file.endswith(".js") else page
    reply = (shared / "replies" / file).read_bytes()
    if file.endswith(".har"):
        entries = json.loads(reply)["log"]["entries"]
        (entry,) = (it for it in entries if it["request"]["url"].endswith(part))
        return entry["response"]["content"]["text"].encode()
    return json.dumps(json.loads(reply)[part]).encode() if part else reply


def _recorded(file, folder, names):
    return {folder + name: f"{file}#{folder}{name}" for name in names.split()}


EPSON = "/PRESENTATION/HTML/TOP/PRTINFO.HTML"

RELEASED = [
    (
        "omnik",
        standins.BasicDevice,
        {"/status.html": "omnik-2500tl-status.js"},
        {"power": 219, "energy_today": D("0.23"), "energy_total": D("6454.5"), "alarm": "F13"},
    ),
    (
        "kostal-piko",
        standins.BasicDevice,
        {"/index.fhtml": "kostal-piko55-index.html"},
        {
            "power": 112,
            "energy_today": D("19.83"),
            "energy_total": 9290,
            "status": "Einspeisen MPP",
            "string_1_voltage": 384,
            "string_2_voltage": 278,
            "string_3_voltage": 0,
            "string_2_current": D("0.21"),
        },
    ),
    (
        "enphase-envoy-r",
        Device,
        {"/production": "enphase-envoy_r3.7-production.html"},
        {
            "power": 6630,
            "energy_today": 53600,
            "energy_past_week": 405000,
            "energy_total": 133000000,
        },
    ),
    (
        "arris-sb8200",
        Device,
        {"/cmconnectionstatus.html": "arris-sb8200-status.html"},
        {
            "connectivity": "OK",
            "downstream#": 33,
            "downstream/2/snr": D("40.4"),
            "downstream/1/power": D("2.4"),
            "downstream/3/uncorrectable": 7854,
            "upstream#": 5,
            "upstream/4/power": 39,
        },
    ),
    (
        "arris-sb6141",
        Device,
        {"/cmSignalData.htm": "arris-sb6141-signal.html"},
        {
            "downstream_snr": [39] * 8,
            "downstream_power": [5] * 8,
            "upstream_power": [49, 48, 47, 47],
            "uncorrectable#": 8,
        },
    ),
    (
        "arris-cm3500b",
        lambda pages: standins.PostDevice(pages, "/cgi-bin/login_cgi"),
        {"/cgi-bin/status_cgi": "arris-cm3500b-status.html"},
        {
            "uptime": 27600,
            "downstream#": 24,
            "downstream/4/power": D("-10.8"),
            "downstream/3/snr": D("36.61"),
            "upstream/12/power": D("43.75"),
        },
    ),
    (
        "netgear-cm2000",
        standins.FormDevice,
        {"/DocsisStatus.htm": "netgear-cm2000-docsisstatus.html"},
        {
            "uptime": 870076,
            "downstream#": 32,
            "downstream/2/snr": D("41.4"),
            "downstream/1/power": D("9.2"),
            "upstream/2/power": D("37.8"),
            "upstream/4/locked": True,
            "upstream/5/locked": False,
        },
    ),
    (
        "technicolor-xb7",
        lambda pages: standins.PostDevice(pages, "/check.jst"),
        {"/network_setup.jst": "technicolor-xb7-network.html"},
        {
            "uptime": 1869633,
            "downstream_snr/33": D("34.2"),
            "downstream_power/1": D("5.7"),
            "upstream_power/2": D("33.3"),
        },
    ),
    (
        "stiebel-isg",
        Device,
        {"/?s=1,0": "stiebel-isg-system.html"},
        {
            "outside_temperature": D("17.9"),
            "room_temperature": D("23.5"),
            "heating_temperature": D("46.1"),
            "hot_water_temperature": D("47.4"),
            "pressure": D("1.23"),
            "flow_rate": D("0.4"),
            "output": 13,
        },
    ),
    (
        "epson",
        Device,
        {EPSON: "epson-wf3540-status.html"},
        {
            "status": "Available.",
            "ink#": 5,
            "ink/BK/level": 26,
            "ink/C/level": 100,
            "ink/maintenance box/level": 42,
        },
    ),
    (
        "epson",
        Device,
        {EPSON: "epson-et8500-status.html"},
        {"status": "Available.", "ink#": 7, "ink/GY/level": 44, "ink/maintenance box/level": 36},
    ),
    (
        "netgear-gs108e",
        standins.NetgearSwitch,
        {
            "/switch_info.htm": "netgear-gs108ev3-switchinfo.html",
            "/portStatistics.cgi": "netgear-gs108ev3-portstats.html",
        },
        {
            "firmware": "V2.06.24GR",
            "ports#": 8,
            "ports/2/received": 66229698560,
            "ports/2/sent": 0xC5C3FD0000,
            "ports/8/crc_errors": 0,
        },
    ),
    (
        "netgear-gs308ep",
        standins.NetgearSwitch,
        {"/getPoePortStatus.cgi": "netgear-gs308ep-poestatus.html"},
        {
            "poe#": 8,
            "poe/1/power": D("5.8"),
            "poe/1/voltage": 51,
            "poe/1/status": "Delivering Power",
            "poe/8/power": 0,
        },
    ),
    (
        "port-cgi-switch",
        standins.CookieSwitch,
        {"/port.cgi?page=stats": "generic-6port-portstats.html"},
        {
            "ports#": 6,
            "ports/1/link": True,
            "ports/4/link": False,
            "ports/2/received": 1056 * 2**32 + 2176407434,
        },
    ),
    (
        "digital-loggers",
        standins.DigitalLoggers,
        {"/index.htm": "dli-epcr6-index.html"},
        {"outlet_1": False, "outlet_8": False},
    ),
    (
        "digital-loggers",
        standins.DigitalLoggers,
        {"/index.htm": "dli-lpc7-index.html"},
        {"outlet_1": False, "outlet_2": True, "outlet_4": False, "outlet_8": True},
    ),
    (
        "ambient-observerip",
        Device,
        {
            "/livedata.htm": "ambient-observerip-livedata.html",
            "/station.htm": "ambient-observerip-station.html",
        },
        {
            "outdoor_temperature": D("3.9"),
            "outdoor_humidity": 81,
            "wind_speed": D("10.4"),
            "rain_this_year": D("399.5"),
            "indoor_temperature": None,
            "pressure": None,
        },
    ),
]

_HITRON = _recorded(
    "hitron-coda56.har",
    "/data/",
    "dsinfo.asp usinfo.asp dsofdminfo.asp usofdminfo.asp getSysInfo.asp",
)
_HITRON_VALUES = {
    "uptime": (479 * 60 + 40) * 60 + 38,
    "downstream/20": {"id": "20", "power": D("1.4"), "snr": D("38.983"), "uncorrectable": 0},
    "upstream#": 6,
    "upstream/6/power": D("38.76"),
    "downstream_ofdm": {
        "1": {"id": "1", "power": D("-2.200001"), "snr": 39, "uncorrectable": 1267}
    },
    "upstream_ofdma": {},
}
_CM1100 = _recorded("netgear-cm1100.har", "/", "DocsisStatus.asp")
_CM1100_VALUES = {
    "connectivity": "OK",
    "uptime": (819 * 60 + 23) * 60 + 13,
    "downstream#": 32,
    "downstream/5": {"id": "5", "power": D("-5.7"), "snr": D("43.7"), "uncorrectable": 2728},
    "downstream/193": {"id": "193", "power": D("-5.5"), "snr": D("40.3"), "uncorrectable": 48},
    "upstream#": 4,
    "upstream/19/power": D("55.8"),
}
_CM2000 = {"/DocsisStatus.htm": "netgear-cm2000-docsisstatus.html"}
_CM2000_VALUES = {
    "connectivity": "OK",
    "uptime": 870076,
    "downstream/17": {
        "id": "17",
        "power": D("9.2"),
        "snr": D("41.3"),
        "uncorrectable": 7010,
    },
    "downstream_ofdm#": 1,
    "downstream_ofdm/33/uncorrectable": 1292,
    "upstream#": 4,
    "upstream/3/power": D("37.8"),
    "upstream_ofdma": None,
}
_TPLINK = {
    "/PortSettingRpm.htm": "tplink-sg108e-ports.html",
    "/SystemInfoRpm.htm": "tplink-sg108e-sysinfo.html",
    **ours.TPLINK_COUNTERS,
}
_TPLINK_VALUES = {
    "firmware": "1.0.1 Build 20191204 Rel.71847",
    "hardware": "TL-SG108PE 2.0",
    "ports#": 8,
    "ports/2/link": False,
    "ports/8": {
        **{"enabled": True, "link": True, "speed": 1000},
        **{"packets_sent": 128, "packets_received": 130, "bad_packets": 260},
    },
}
_ZYXEL = {"/link_data.js": "zyxel-gs1200-link.js", "/system_data.js": "zyxel-gs1200-system.js"}
_ZYXEL_VALUES = {
    "firmware": "V2.00(ABME.3)C0",
    "uptime": 238,
    "loop": "Normal",
    "ports#": 8,
    "ports/2/link": False,
    "ports/5": {"link": True, "speed": 1000, "packets_sent": 2978, "packets_received": 2134},
    "ports/8/speed": 100,
}
_XIKESTOR = {
    "/port.cgi?page=status": "xikestor-sks3200_5e1x-portstatus.html",
    "/port.cgi?page=stats": "generic-6port-portstats.html",
}

SAVED = [
    (
        "epson",
        Device,
        {EPSON: "epson-xp2205-status.html"},
        {
            "status": "Available.",
            "ink#": 4,
            "ink/BK/level": 34,
            "ink/Y/level": 60,
            "ink/C/level": 63,
        },
    ),
    (
        "fronius",
        Device,
        {
            ours.FRONIUS_FLOW: "fronius-powerflow.json",
            ours.FRONIUS_INVERTER: "fronius-inverter.json",
        },
        {
            "solar_power": None,
            "grid_power": D("367.722145"),
            "load_power": D("-367.722145"),
            "energy_this_year": D("12400.100586"),
            "energy_total": 26213502,
            "power": 1762,
            "ac_current": D("7.31"),
            "dc_voltage": 286,
            "status_code": 7,
        },
    ),
    (
        "shelly",
        Device,
        {ours.SHELLY_STATUS: "shelly-pro4pm.json#status"},
        {
            "switches#": 4,
            "switches/0/on": False,
            "switches/0/voltage": D("121.7"),
            "switches/3/temperature": D("25.6"),
            "inputs/2/on": False,
            "uptime": 522703,
            "signal": -71,
        },
    ),
    (
        "intellinet-pdu",
        standins.BasicDevice,
        {
            "/config_PDU.htm": "intellinet-163682-configpdu.html",
            "/status.xml": ours.INTELLINET["/status.xml"],
        },
        {"names#": 8, "names/1": "Steckdose2", "names/4": "GINA"},
    ),
    (
        "atw-mini",
        standins.BasicDevice,
        {"/status.xml": "atwmini-status.xml"},
        {
            "indoor_temperature": D("20.4"),
            "water_target_temperature": D("39.2"),
            "outdoor_temperature": D("3.2"),
            "output": 73,
            "defrosting": False,
        },
    ),
    (
        "ta-blnet",
        devices.BlNet,
        {"/580500.htm": "ta-blnet-analog.html"},
        {
            "inputs#": 16,
            "inputs/1/temperature": D("-0.1"),
            "inputs/2/temperature": D("47.1"),
            "inputs/7/reading": "T Kaminofen 55,8 °C",
            "inputs/8/temperature": None,
            "inputs/9/temperature": D("22.4"),
        },
    ),
    (
        "samsung-syncthru",
        Device,
        {ours.SYNCTHRU: "samsung-syncthru-home.json"},
        {
            "status": "normal",
            "display": "Sleeping...",
            "alerts": 0,
            "toner": {"black": {"colour": "black", "level": 58, "pages": 229}},
            "drum": {},
        },
    ),
    (
        "denon-avr",
        devices.Denon,
        {"/goform/AppCommand.xml": "denon-appcommand.xml"},
        {
            "power": True,
            "source": "NET",
            "sound_mode": "PLII Game",
            "volume": -67,
            "mute": False,
            "zone_2_power": None,
        },
    ),
    (
        "sfr-box",
        devices.SfrBox,
        {ours.SFR + "dsl.getInfo": "sfrbox-dsl.xml", **ours.SFR_DSL},
        {
            "dsl_link": True,
            "mode": "ADSL2+",
            "downstream_rate": 5549,
            "upstream_margin": 6,
            "downstream_attenuation": D("28.5"),
            "connected_for": 450796,
            "temperature": D("27.56"),
            "connected": True,
        },
    ),
    (
        "dlink-dsl",
        devices.DLink,
        {
            **ours.DLINK,
            "/info.html": "dlink-dsl2750u-info.html",
            "/dhcpinfo.html": "dlink-dsl2750u-dhcp.html",
        },
        {
            "connected": True,
            "address": "203.0.113.100",
            "firmware": "ME_1.00",
            "leases#": 7,
            "leases/1": {"name": "desktop-pc", "address": "192.168.1.47"},
        },
    ),
    ("hitron-coda", devices.HitronGuest, _HITRON, _HITRON_VALUES),
    (
        "virgin-hub5",
        Device,
        _recorded("virgin-superhub5.har", ours.HUB, "downstream upstream state_"),
        {
            "connectivity": "OK",
            "uptime": 1471890,
            "downstream#": 9,
            "downstream/2": {"id": "2", "power": D("8.3"), "snr": 41, "uncorrectable": 0},
            "downstream/159/power": D("5.3"),
            "downstream/159/snr": D("38.5"),
            "upstream/14/power": D("37.2"),
        },
    ),
    ("netgear-cm1100", devices.Genie, _CM1100, _CM1100_VALUES),
    ("netgear-cm600", standins.BasicDevice, _CM1100, _CM1100_VALUES),
    ("netgear-cm1200", Device, _CM2000, _CM2000_VALUES),
    ("netgear-cm3000", devices.NetgearForm, _CM2000, _CM2000_VALUES),
    (
        "arris-sb8200-login",
        devices.TokenInQuery,
        {"/cmconnectionstatus.html": "arris-sb8200-status.html"},
        {"connectivity": "OK", "downstream#": 33, "downstream/2/snr": D("40.4"), "upstream#": 5},
    ),
    ("tplink-easy-smart", devices.EasySmart, _TPLINK, _TPLINK_VALUES),
    ("tplink-easy-smart-poe", devices.EasySmart, {**_TPLINK, **ours.TPLINK_POE}, _TPLINK_VALUES),
    ("zyxel-gs1200", devices.Zyxel, _ZYXEL, _ZYXEL_VALUES),
    (
        "zyxel-gs1200-poe",
        devices.Zyxel,
        {**_ZYXEL, **ours.ZYXEL_POE},
        {**_ZYXEL_VALUES, "poe_power": D("8.6"), "poe#": 4, "poe/3/power": D("6.1")},
    ),
    (
        "netgear-gs316ep",
        devices.Gambit,
        {ours.GS316 + "dashboard.html": "netgear-gs316epp-dashboard.html", **ours.GS316_MORE},
        {
            "firmware": "1.0.4.4",
            "links#": 16,
            "links/1/speed": 100,
            "links/2/speed": 1000,
            "links/3/link": False,
            "links/15/link": True,
        },
    ),
    (
        "netgear-jgs",
        devices.NetgearJgs,
        {"/config/monitoring_port_statistics.htm": "netgear-jgs524ev2-portstats.html"},
        {
            "ports#": 24,
            "ports/1": {"received": 3152230421648, "sent": 1157642031398, "crc_errors": 67},
            "ports/24/sent": 0,
        },
    ),
    (
        "xikestor",
        standins.CookieSwitch,
        _XIKESTOR,
        {
            "ports#": 6,
            "ports/1/speed": 10,
            "ports/4": {"port": "4", "enabled": True, "speed": 0, "link": False},
        },
    ),
]

# Other models of each family.
SIBLINGS = [
    ("epson", Device, {EPSON: ours.EPSON_TANKS}, {"ink/C/level": 81, "ink/Y/level": None}),
    (
        "port-cgi-switch",
        standins.CookieSwitch,
        ours.PACKETS_ONLY,
        {"ports/1/link": True, "ports/1/sent": None},
    ),
    (
        "apsystems-ez1",
        Device,
        ours.EZ1,
        {"power": D("226.5"), "input_1_energy_total": D("410.25"), "limit": 800, "on": True},
    ),
    (
        "hitron-coda",
        Device,
        ours.HITRON_WITH_IDLE,
        {"downstream#": 1, "upstream": {"10": {"id": "10", "power": D("41.5")}}, "uptime": 509624},
    ),
    (
        "ta-blnet",
        devices.BlNet,
        ours.BLNET,
        {"inputs/1/temperature": D("21.5"), "inputs/12/on": True},
    ),
    (
        "fronius",
        Device,
        ours.FRONIUS_GEN24,
        {
            "solar_power": D("216.43"),
            "battery_power": D("-80.5"),
            "battery": D("4.6"),
            "energy_today": None,
            "power": None,
        },
    ),
    (
        "shelly",
        Device,
        ours.SHELLY_RELAYS,
        {
            "switches/2/on": True,
            "switches/2/power": None,
            "inputs/0/on": None,
            "sensors/100/temperature": D("-3.5"),
        },
    ),
    (
        "shelly-em",
        Device,
        ours.SHELLY_EM,
        {
            "mains/0/power": D("828.3"),
            "mains/0/a_power": D("-5.5"),
            "mains/0/c_voltage": D("231.2"),
            "mains_energy/0/used": D("12345678.91"),
            "meters/1/power": D("115.5"),
            "meter_energy/1/used": D("25.01"),
        },
    ),
    (
        "shelly-gen1",
        standins.BasicDevice,
        ours.SHELLY_GEN1,
        {
            "switches/0/on": True,
            "meters/0/energy": D("100.00002"),
            "meters/1/energy": None,
            "clamps/0/power": D("-620.34"),
            "clamps/0/used": D("401472.9"),
            "temperature": D("48.2"),
        },
    ),
    (
        "intellinet-pdu",
        standins.BasicDevice,
        ours.INTELLINET,
        {"current": D("0.7"), "humidity": 31, "outlet_2": True, "outlet_3": False},
    ),
    (
        "samsung-syncthru",
        Device,
        ours.SAMSUNG_COLOUR,
        {"status": "warning", "toner/black/level": 0, "toner/cyan/level": 71, "drum#": 1},
    ),
    (
        "denon-avr",
        devices.Denon,
        ours.DENON,
        {"power": False, "source": "MPLAY", "volume": -80, "mute": True, "zone_2_power": True},
    ),
    (
        "denon-avr-legacy",
        Device,
        ours.DENON_LEGACY,
        {
            "power": False,
            "source": "BD",
            "sound_mode": "STEREO",
            "volume": D("-60.5"),
            "mute": False,
        },
    ),
    (
        "sfr-box",
        devices.SfrBox,
        ours.SFR_BOX_8,
        {"dsl_link": False, "upstream_rate": 800, "temperature": D("57.5"), "connected": False},
    ),
    (
        "dlink-dsl",
        devices.DLink,
        ours.DLINK,
        {
            "connected": False,
            "downstream_rate": 18525,
            "upstream_rate": 738,
            "downstream_margin": D("4.4"),
            "upstream_attenuation": D("22.4"),
            "leases": [],
        },
    ),
    ("hitron-coda", Device, {**_HITRON, "/": b"<title>Status</title>"}, _HITRON_VALUES),
    (
        "virgin-hub5",
        Device,
        ours.HUB_IN_TENTHS,
        {
            "connectivity": "ranging",
            "downstream/1/power": -4,
            "downstream/41/power": D("-11.8"),
            "downstream/41/snr": None,
            "downstream/42/snr": 41,
            "upstream/12/power": 38,
        },
    ),
    (
        "netgear-cm600",
        standins.BasicDevice,
        ours.CM600,
        {
            "downstream": {
                "28": {"id": "28", "power": D("6.6"), "snr": D("40.9"), "uncorrectable": 3}
            },
            "upstream/2/power": D("41.5"),
        },
    ),
    (
        "netgear-cm1200",
        devices.CookieWithBasic,
        ours.C7000,
        {"uptime": 65, "downstream/17/power": D("-9.2"), "upstream#": 1, "downstream_ofdm": None},
    ),
    (
        "tplink-easy-smart-poe",
        devices.EasySmart,
        ours.TPLINK,
        {
            "ports#": 5,
            "ports/2/speed": 100,
            "ports/3/enabled": False,
            "ports/4/speed": 10,
            "poe_power": D("14.9"),
            "poe/2/enabled": False,
            "poe/3/power": D("10.2"),
        },
    ),
    (
        "zyxel-gs1200",
        devices.OldZyxel,
        ours.ZYXEL_V1,
        {
            "loop": "Loop",
            "ports#": 2,
            "ports/1/packets_sent": 7,
            "ports/1/packets_received": 120,
            "ports/2/packets_sent": None,
        },
    ),
    (
        "netgear-gs305e",
        devices.NetgearWithHash,
        ours.GS305E,
        {
            "ports/1": {
                "port": "1",
                "received": 3 * 2**32 + 4015730058,
                "sent": 12,
                "crc_errors": 7,
            },
            "ports/2/received": None,
        },
    ),
    (
        "netgear-gs316ep",
        devices.Gambit,
        ours.GS316EP,
        {
            "links/1/link": False,
            "ports/1/received": 13630369213531,
            "ports/1/crc_errors": 67,
            "poe#": 15,
            "poe_power": D("5.25"),
        },
    ),
    (
        "xikestor-poe",
        standins.CookieSwitch,
        ours.XIKESTOR_POE,
        {
            "ports/1/speed": 2500,
            "ports/2/enabled": False,
            "poe/1/power": D("4.399"),
            "poe/2/power": 0,
        },
    ),
]
