"""Replies that we wrote in the shape of other models' and firmware's, by path.

They are bytes, where a saved reply is the name of its file.
"""

import json


def _json(value):
    return json.dumps(value).encode()


def _table(*rows, attributes=""):
    cells = "".join("<tr>" + "".join(f"<td>{it}" for it in row.split("|")) for row in rows)
    return f"<table {attributes}>{cells}</table>".encode()


def _script(text):
    return f"<script>{text}</script>".encode()


FRONIUS_FLOW = "/solar_api/v1/GetPowerFlowRealtimeData.fcgi"
FRONIUS_INVERTER = (
    "/solar_api/v1/GetInverterRealtimeData.cgi"
    "?Scope=Device&DeviceId=1&DataCollection=CommonInverterData"
)
_GEN24 = {"Mode": "bidirectional", "P_PV": 216.43, "P_Akku": -80.5, "P_Grid": 0, "E_Day": None}
FRONIUS_GEN24 = {
    FRONIUS_FLOW: _json({"Body": {"Data": {"Inverters": {"1": {"SOC": 4.6}}, "Site": _GEN24}}}),
    FRONIUS_INVERTER: _json({"Body": {"Data": {"PAC": {"Unit": "W", "Value": None}}}}),
}

_EZ1_OUTPUT = {"p1": 139, "e1": 0.6, "te1": 410.25, "p2": 87.5, "e2": 0.4, "te2": 3}
EZ1 = {
    "/getOutputData": _json({"data": _EZ1_OUTPUT, "message": "SUCCESS"}),
    "/getMaxPower": _json({"data": {"maxPower": "800"}, "message": "SUCCESS"}),
    "/getOnOff": _json({"data": {"status": "0"}, "message": "SUCCESS"}),
}

SHELLY_STATUS = "/rpc/Shelly.GetStatus"
_SYS = {"sys": {"uptime": 9}, "wifi": {"rssi": -60}}
SHELLY_RELAYS = {
    SHELLY_STATUS: _json(
        {
            "input:0": {"id": 0, "state": None},
            **{f"switch:{n}": {"id": n, "output": n == 2} for n in range(4)},
            "temperature:100": {"id": 100, "tC": -3.5},
            **_SYS,
        }
    )
}
SHELLY_EM = {
    SHELLY_STATUS: _json(
        {
            "em:0": {"id": 0, "a_act_power": -5.5, "c_voltage": 231.2, "total_act_power": 828.3},
            "em1:1": {"id": 1, "act_power": 115.5},
            "em1data:1": {"id": 1, "total_act_energy": 25.01, "total_act_ret_energy": 1},
            "emdata:0": {"id": 0, "total_act": 12345678.91, "total_act_ret": 7},
            **_SYS,
        }
    )
}
SHELLY_GEN1 = {
    "/status": _json(
        {
            "relays": [{"ison": True}, {"ison": False}],
            "meters": [{"power": 41.5, "total": 6000}, {"power": 0}],
            "emeters": [{"power": -620.34, "total": 401472.9, "total_returned": 5.5}],
            "tmp": {"tC": 48.2},
            "uptime": 9,
        }
    )
}

_OUTLETS = "".join(f"<outletStat{n}>{'off' if n == 2 else 'on'}</outletStat{n}>" for n in range(8))
INTELLINET = {
    "/status.xml": b"<response><cur0>0.7</cur0><stat0>normal</stat0><tempBan>24</tempBan>"
    + f"<humBan>31</humBan>{_OUTLETS}</response>".encode(),
    "/config_PDU.htm": b"<input name=otlt0 value=Lamp><input name=ondly0 value=5>",
}
DIGITAL_LOGGERS = {
    "/index.htm": _table("#|Name|State", *(f"{n}|Outlet|OFF" for n in range(1, 9))),
}

DENON = {
    "/goform/AppCommand.xml": b"""<?xml version="1.0" encoding="utf-8" ?><rx>
    <cmd><zone1>OFF</zone1><zone2>ON</zone2></cmd>
    <cmd><zone1><source>MPLAY</source></zone1><zone2><source>CD</source></zone2></cmd>
    <error>2</error>
    <cmd><zone1><volume>--</volume></zone1><zone2><volume>-40</volume></zone2></cmd>
    <cmd><zone1>on</zone1><zone2>off</zone2></cmd></rx>"""
}
DENON_LEGACY = {
    "/goform/formMainZone_MainZoneXmlStatus.xml": b"""<item><Power><value>STANDBY</value></Power>
    <InputFuncSelect><value>BD</value></InputFuncSelect><SurrMode><value>STEREO</value></SurrMode>
    <MasterVolume><value>-60.5</value></MasterVolume><Mute><value>off</value></Mute></item>"""
}
BLNET = {
    "/580500.htm": b"<div class=ze><div class=c>&nbsp;1:&nbsp;Raum&nbsp;2<br>21,5 &deg;C PAR?"
    b"<button><=</button><br>12:&nbsp;Schalter<br>EIN&nbsp;&nbsp;PAR?<button><=</button></div>"
}
_GRADIENT = "linear-gradient(to top, #00AEEF 0%, #00AEEF 81%, #000000 81%, #BFC2C5 83%)"
EPSON_TANKS = f"""<fieldset id=PRT_STATUS><ul><li>Busy.</ul></fieldset><ul>
    <li class=tank><div class=tank style='background:{_GRADIENT}'></div><div class=clrname>C</div>
    <li class=tank><div class=tank_3rd></div><div class=clrname>Y</div></ul>""".encode()
PACKETS_ONLY = {
    "/port.cgi?page=stats": _table("Port|Link Status|TxGoodPkt|RxGoodPkt", "Port 1|Link Up|5|6")
}
SYNCTHRU = "/sws/app/information/home/home.json"
SAMSUNG_COLOUR = {
    SYNCTHRU: b"""{status: {hrDeviceStatus: 3, status1: "Toner low  "},
    toner_black: {opt: 1, remaining: 0, cnt: 9}, toner_cyan: {opt: 1, remaining: 71},
    drum_black: {opt: 1, remaining: 44}, drum_cyan: {opt: 0, remaining: 100}}"""
}

SFR = "/api/1.0/?method="


def _sfr(element):
    return f'<?xml version="1.0"?><rsp stat="ok">{element}</rsp>'.encode()


SFR_DSL = {
    SFR + "system.getInfo": _sfr(
        '<system uptime="9" version_mainfirmware="R4" temperature="27560"/>'
    ),
    SFR + "wan.getInfo": _sfr('<wan status="up"/>'),
}
SFR_BOX_8 = {
    # That firmware leaves the tag open, and ends another.
    SFR + "dsl.getInfo": _sfr('<dsl status="down" rate_down="8000" rate_up="800"\n</firewall>'),
    SFR + "system.getInfo": _sfr(
        '<system uptime="9" version_mainfirmware="3D" temperature="57.5"/>'
    ),
    SFR + "wan.getInfo": _sfr('<wan status="down"/>'),
}
DLINK = {
    "/info.html": _table("Firmware Version:|EU_2")
    + _table("Interface|Connection Status|IPv4 Address", "ADSL|Unconfigured|&nbsp"),
    "/statsifcwanber.html": _table(
        "SNR Margin (0.1 dB):|44|68",
        "Attenuation (0.1 dB):|140|224",
        "<nobreak>Attainable Rate (Kbps):</nobreak>|19412|925",
        "Rate (Kbps):|18525|738|0|0",
    ),
    "/dhcpinfo.html": _table("Hostname|MAC Address|IP Address|Expires In"),
    "/internet.html": _script("var sessionKey='123';"),
}

_IN_USE = {"channelId": "10", "signalStrength": "41.500", "snr": "36.387", "uncorrect": "2"}
_IDLE = {"channelId": "0", "signalStrength": "-", "snr": "-", "uncorrect": "0"}
HITRON_WITH_IDLE = {
    "/": b"<title>Status</title>",
    "/data/dsinfo.asp": _json([_IN_USE, _IDLE, _IDLE]),
    "/data/usinfo.asp": _json([_IN_USE, _IDLE, _IDLE]),
    "/data/dsofdminfo.asp": b"[]",
    "/data/usofdminfo.asp": b"[]",
    "/data/getSysInfo.asp": _json([{"systemUptime": "05 Days,21 Hours,33 Minutes,44 Seconds"}]),
}
HUB = "/rest/v1/cablemodem/"
_QAM = {"channelType": "sc_qam", "channelId": 1, "power": -4, "snr": 39, "uncorrectedErrors": 0}
_OFDM = {"channelType": "ofdm", "channelId": 41, "power": -118, "uncorrectedErrors": 5}
_CHANNELS = [_QAM, {**_OFDM, "rxMer": 0}, {**_OFDM, "channelId": 42, "rxMer": 410}]
HUB_IN_TENTHS = {
    HUB + "downstream": _json({"downstream": {"channels": _CHANNELS}}),
    HUB + "upstream": _json(
        {"upstream": {"channels": [{"channelId": 12, "power": 380, "channelType": "ofdma"}]}}
    ),
    HUB + "state_": _json({"cablemodem": {"status": "ranging", "upTime": 9}}),
}
CM600 = {
    "/DocsisStatus.asp": _table("Connectivity State|OK|Operational")
    + _table(
        "Channel|Lock Status|Modulation|Channel ID|Frequency|Power|SNR|Correctables|Uncorrectables",
        "1|Locked|QAM256|28|573000000 Hz| 6.6 dBmV|40.9 dB|22|3",
        "2|Not Locked|Unknown|0|0 Hz|0.0 dBmV|0.0 dB|0|0",
        attributes="id=dsTable",
    )
    + _table(
        "Channel|Lock Status|US Channel Type|Channel ID|Symbol Rate|Frequency|Power",
        "1|Locked|ATDMA|2|5120 Ksym/sec|22800000 Hz|41.5 dBmV",
        attributes="id=usTable",
    )
}
_TAGS = {
    "": "5|Locked|OK|Operational|OK|Operational|||Enabled|BPI+|Fri|0|0|0|00:01:05|",
    "UsTable": "2|1|Locked|ATDMA|3|5120|292 Hz|37.8|2|Not Locked|Unknown|0|0|0|0.0|",
    "DsTable": "1|1|Locked|QAM256|17|579 Hz|-9.2|41.3|15|70|",
}
C7000 = {
    "/DocsisStatus.htm": _script(
        "".join(
            f"function Init{it}TagValue() {{ var tagValueList = '{_TAGS[it]}'; }}" for it in _TAGS
        )
    ),
    "/RouterStatus.htm": b"<form action=/search></form><form action='/goform/RouterStatus?id=99'>",
}

TPLINK_COUNTERS = {
    "/PortStatisticsRpm.htm": _script(
        f"var all_info = {{state:[1,1], pkts:[{','.join(map(str, range(100, 132)))},0,0]}};"
    )
}
TPLINK_POE = {
    "/PoeConfigRpm.htm": _script(
        """var poe_port_num = 3; var portConfig = {state:[1,0,1], priority:[2,0,1],
        powerlimit:[330,154,125], power:[47,0,102]};
        var globalConfig = {system_power_limit:640, system_power_consumption:149};"""
    )
}
TPLINK = {
    "/PortSettingRpm.htm": _script(
        """var max_port_num = 5; var all_info = {state:[1,1,0,1,1,0,0], spd_cfg:[1,5,1,1,1,0,0],
        spd_act:[6,5,0,2,0,0,0], fc_cfg:[0,1,0,0,0,0,0]};"""
    ),
    "/SystemInfoRpm.htm": _script('var info_ds = {firmwareStr:[\n"1.0"\n], hardwareStr:["5.0"]};'),
    **TPLINK_COUNTERS,
    **TPLINK_POE,
}
ZYXEL_POE = {"/poe_data.js": b"var port_power =[ 2.5,0,6.1,0];\n var total_real_power = 8.6;"}
ZYXEL_V1 = {
    "/system_data.js": b"var sys_fmw_ver = 'V1.00(ABKM.2)C0'; var loop = 'Loop';",
    "/link_data.js": b"""var portstatus = ['Up','Down','None'];
    var speed = ['100 Mbps','0 Mbps','None'];
    var Stats = [['9',1,2,4,'9','9',8,16,32,'9',64], ['9',0]];""",
}

_HASH = b"<input type=hidden name=hash value=4711>"
GS108E = {
    "/switch_info.htm": _HASH + _table(*["|V2"] * 6, attributes="id=tbl1"),
    "/portStatistics.cgi": b"<table><tr class=portID><td>1<input name=rxPkt value=ff>"
    b"<input name=txpkt value=1><input name=crcPkt value=0></table>",
}
GS305E = {
    "/portStatistics.cgi": b"<table><tr class=portID><td>1</td><td></td>"
    + b"".join(b"<input type=hidden value=%d>" % it for it in (3, 4015730058, 0, 12, 0, 7))
    + b"<tr class=portID><td>2</td><input type=hidden value=1></table>"
}


def _poe_port(number, content):
    return f"<li class=poe_port_list_item><input class=port value={number}>{content}".encode()


_READINGS = "<div class=poe_port_status>" + "<span>0</span>" * 6 + "</div>"
_SETTINGS = "portPrio=3 pwrMode=1 pwrLimitType=2 pwrLimit=12.5 detecType=1".replace("=", "\tvalue=")
GS305EP = {
    "/getPoePortStatus.cgi": b"".join(
        _poe_port(n, f"<b class=poe-power-mode>Searching</b>{_READINGS}") for n in range(1, 5)
    ),
    "/PoEPortConfig.cgi": _HASH
    + _poe_port(1, "<input class=portPrio value=0>")
    + _poe_port(2, "".join(f"<input class={it}>" for it in _SETTINGS.split(" "))),
}
GS316 = "/iss/specific/"
GS316_MORE = {
    GS316 + "interface_stats.html": _table(
        "Port|Bytes Received|Bytes Sent|CRC Error Packets",
        "1&nbsp;-&nbsp;Room 2|13630369213531|5|67",
    ),
    GS316 + "poePortStatus.html": "".join(
        f"<div class=port-wrap><span class=port-number><span>{n}&nbsp;-&nbsp;Cam 9<span></span>"
        f"<div><span class=Status-text>Delivering Power</span><p class=OutputPower-text>0.{n}</div>"
        "</div>"
        for n in range(1, 16)
    ).encode(),
}
GS316EP = {
    GS316 + "dashboard.html": b"<p>Firmware Version</p><p>1.0</p><div class=port-wrap>"
    b"<b class=port-number>1</b><b class=status-on-port>DISABLED</b><p class=link-speed-text>"
    b"No Speed</div>",
    **GS316_MORE,
}


def _port_list(heading, *rows):
    form = "<table><tr><th>Port<th>State<th>Speed/Duplex<th>Flow Control<tr><td>a<td>b<td>c<td>d"
    headings = f"""<tr><th rowspan=2>Port<th rowspan=2>State<th colspan=2>{heading}
        <th colspan=2>Flow Control<tr><th>Config<th>Actual<th>Config<th>Actual"""
    return f"{form}</table>".encode() + _table(*rows).replace(b">", b">" + headings.encode(), 1)


XIKESTOR_POE = {
    "/port.cgi?page=status": _port_list(
        "Speed/Duplex", "Port 1|Enable|Auto|2500Full|On|Off", "Port 2|Disable|Auto|Link Down|On|Off"
    ),
    "/port.cgi?page=stats": _table("Port|Link Status", "Port 1|Link Up", "Port 2|Link Down"),
    "/pse_port.cgi?page=stats": _table(
        "Port|State|Power On/Off|Type|Power(w)",
        "Port 1|Enable|On|Class4|4.399",
        *(f"Port {n}|Enable|Off|-|-" for n in range(2, 9)),
    ),
}
