"""What must stay off the broker, in the languages that devices speak."""

import re

from ._wording import MEASURE, is_state, words_of

# Each pattern is searched in a name's words: in lower case, with no accents, and spaces between.
_PASSWORD = re.compile(
    r"""passw(?:or|oer|d) | pass\ ?(?:phrase|code|key|word) | kennw(?:o|oe)rt | \b(?:kennw|passw)\b
    | wachtwoord | passord
    | contrase | mot\ de\ passe | palavra\ passe | losenord | adgangskode | kodeord | salasana
    | jelszo | lozinka | mat\ khau | kata\ sandi | geheim | secre[td] | segredo | credential
    | \b(?:senha|hasło|haslo|heslo|geslo|parola|sifre(?:si)?|mdp|pswd?|puk|otp|totp)\b
    | zugangsdaten | identifiants | (?:recovery|seed|backup)\ (?:phrase|words|codes?) | mnemonic
    | pwd | \bpw\b | (?:admin|user|guest|root|wifi|wlan|login|mqtt|http|web|ftp|ppp)(?:pw|pin)\b
    | (?:auth\w*|priv\w*|security)\ phrase | \b(?:creds?|loid|slid|ploam)\b
    | webhook(?:\ url|\ id)?$
    | (?<![qbd])(?<!8\ )psk
    | \b(?:s?tok|tk|tkn|jwt)\b | (?:snmp|\br[ow]\b|trap|[gs]et).*\bcomm\b
    | (?:snmp|trap).*string | \bwep\ \d$ | \bcoords?\b | parool | slaptazod | รห\ สผ\ าน
    | token | csrf | xsrf | nonce | bearer | cookie | authorization | gambit | sess(?:ion)?\ ?id\b
    | (?:wpa|wep|api|app|shared|network|netzwerk|security|private|priv|wi\ ?fi|wlan|wireless
        |licen[cs]e|encryption|access|auth|session|station|write|read)[\ \d]*(?:key|schlue?ssel)
    | (?:access|security|setup|pairing|unlock|auth|activation|verification|install(?:er)?|user|admin
        |master|home\ ?kit|matter|guest|service|lock|arm|door
        |alarm\ panel|pin|zugangs|zugriffs|sicherheits|freigabe|toegangs)\ ?[ck]ode\b
    | \bcod(?:e|igo|ice)\ (?:d|de|di)\ (?:acces|segur|secur|sicur) | \bkod\ dostepu | код\ доступа
    | (?:claim|regist(?:er|ration|rierungs)|invit\w+|enroll?ment|activation|aktivierungs|pairing
        |bind(?:ing)?|provisioning|\breg)\ ?(?:[ck]ode|id|key|number|nummer|n[or])\b | \brid$
    | (?:check|verify|validation|confirm\w*|identification|pru(?:e)?f|kontroll|controle|besta\w+)
        \ ?[ck]ode\b
    | \b(?:cod(?:e|igo|ice)|id)\ (?:d|de|di)\ (?:verifi|control|regist|enregist|a[ct]tiva)
    | 校[验驗][码碼] | [注註][册冊][码碼] | 激活码 | (?:登録|確認|認証)\ ?(?:コード|id)
    | losenfras | frase\ de\ (?:paso|acceso|acesso)
    | communit(?:y|ies) | communaute | comunidad | comunita | сообществ | 团体[名字] | 社群
    | コミュニティ | 커뮤니티 | [验驗][证證][码碼] | 访问码 | 存取碼 | 授权码 | アクセス\ ?コード
    | парол | κωδικος | סיסמ | كلمة\ (?:المرور|السر)
    | 密码 | 密碼 | 密钥 | 密鑰 | 金鑰 | 口令 | 令牌
    | パスワード | パスフレーズ | 暗証 | 暗号化?キー
    | (?:セキュリティ|ネットワーク|共有)\ ?キー
    | 비밀\ ?번호 | 암호(?!화) | 패스워드 | (?:보안|네트워크)\ ?키
    | \blatitud | \blongitude | \blongitudine | (?:breiten|la(?:e)?ngen|breedte|lengte)gra+d
    | [ck]oordinat | coordonnees | coordenadas | широта | долгота | \benlem | boylam
    | [纬緯经經経]度 | 위도 | 경도
    """,
    re.VERBOSE,
)
# These have harmless meanings too: a key on a panel, a pin of a chip, a low pass, latency.
_MAYBE = re.compile(
    r"""(?<!hot)(?<!soft)(?<!mon)(?<!tur)keys?\b | (?<!fehler)schlue?ssel\b | sleutel\b | nyckel\b
    | \b(?:clave|cle|clef|chiave|chave|klucz|klic|kulcs|anahtar[iı]?)\b
    | (?:n[oø]gle|n[oø]kkel|avain)\b | \b(?:ключ|nip)\b
    | (?<!by)(?<!com)(?<!low)(?<!high)(?<!band)(?<!by\ )(?<!low\ )(?<!high\ )(?<!band\ )pass\b
    | \b(?:wps|sim)?pin\b(?!\ \d)
    | \b(?:sid|session|sess|auth|priv|pap|chap|hash|salt|rand|challenge|seed)
        (?=(?:\ \d+|\ val(?:ue)?|\ str)*$)
    | \b(?:lat|lon|lng|longitud)\b
    """,
    re.VERBOSE,
)
# As the last word, these make it a fact about a secret: "Key renewal interval".
_ABOUT_IT = re.compile(
    r"""\b(?:len|length|size|type|typ|mode|method|format|index|count|time|timer|timeout|duration|age
    |interval|renewal|rotation|lifetime|expir\w+|attempts|retries|failures|errors|required|enabled?
    |en|protect\w+|status|state|strength|policy|management|mgmt|exchange|lock|beep|tone|press\w*
    |switch|through|thru|rate|limit|changed|laenge|lange|filter|set|left|remaining|used)$""",
    re.VERBOSE,
)
_SECRET_TEXT = re.compile(
    r"""://[^/\s]*:[^/\s]*@ | \beyJ[\w-]{8,}\.[\w-]{8} | -----BEGIN | ^WIFI:.*P:
    | (?i:[?&;](?:\w*(?:key|token|pass|password|pwd?)|sid|auth)=[^&\s])
    | (?i:(?:password|passwd|pwd|token|secret)=[^&\s]) | ://.*[0-9a-f]{8}(?:-[0-9a-f]{4}){3}
    | ^[0-9a-fA-F]{32,}$ | ^(?=.*\d)(?=.*[a-z])(?=.*[A-Z])[A-Za-z0-9+/]{32,}=*$
    | ^[-+]?\d\d?\.\d{4,}\ ?°?\ ?[NS]?\ ?[,;/\ ]\ ?[-+]?\d{1,3}\.\d{4,}\ ?°?\ ?[EWO]?$  # a place
    | ^[-+]?\d\d?,\d{4,}\ ?[;/]?\ [-+]?\d{1,3},\d{4,}$
    | \d\ ?°\ ?\d[\d.,]*\ ?['′][\d.,"″'\ ]*[NSEWO]\b | \d\.\d{3,}\ ?°\ ?[NS]\b
    """,
    re.VERBOSE,
)
_IDENTIFIER = re.compile(r"(?:serial(?: (?:number|no))?|unique id|checksum)$")
# What "Auth" or "Priv" holds where it names a method.
_METHOD = re.compile(
    r"(?i:(?:WPA\d?|WEP|PSK|AES|TKIP|DES|MD5|SHA\d*|PAP|CHAP|SAE|Basic|Digest|Personal)[-/+ ]*)+"
)
_LONG_WORD = re.compile(r"[A-Za-z0-9]{16,}")
_PLACE = re.compile(
    r"\b(?:gps|gnss|geo\w*|la|lo|long|loc|location|pos|position|standort|breite|lange)\b"
)
_DEGREES = re.compile(r"[-+]?\d{1,3}[.,]\d{4,} ?°? ?[NSEWO]?")
_OTHER_CODES = (
    "err|fehler|stor|fault|stat|alarm|warn|event|result|return|diag|prod|model|type|part|bar|date"
    "|country|region|area|zip|post|vendor|version|firmware|mode\\b|color|colour"
)
# With a value like the second, a name like the first says enough.
_TELLING_TOGETHER = (
    (
        re.compile(rf"^(?!.*(?:{_OTHER_CODES})).*(?:code|kode?|codigo|codice)\b"),
        re.compile(r"\d{4,8}"),
    ),
    (re.compile(r"\b(?:wps|qss)\b"), re.compile(r"\d{4}[- ]?\d{4}")),
    (re.compile(r"\b(?:login|account|zugang)$"), re.compile(r"\S+ ?[/:] ?[^\s\d/]\S*")),
)
_PERSONAL = re.compile(
    r"""seri[ae]l(?!\ (?:port|baud|speed|mode))|serien\ ?n|\bserie\b|serienummer|seryjny
    | matricola | серийн|序列号|シリアル
    | \b(?:sn|s\ n|mac|hwaddr|imei|imsi|iccid|msisdn|uuid|e\ ?mail|phone|user\ ?name|benutzer\w*)\b
    | \b(?:user|account|unique\ id)$ | macaddr | ssid | network\ name
    | netzwerkname | (?:wlan|wi\ ?fi)\ name | netwerknaam
    | nom\ du\ reseau | nombre\ de\ (?:la\ )?red | nome\ (?:d\w+\ )?re[td]e | nazwa\ sieci
    | имя\ сети | (?:无线|网络)名称 | ネットワーク名""",
    re.VERBOSE,
)
_MAC = re.compile(r"(?:[0-9a-fA-F]{2}[:-]){5}[0-9a-fA-F]{2}")


def is_secret(name: str, text: str = "") -> bool:
    """Whether a value is a password, key, token or place on the map: by its name, or its look."""
    words = words_of(name)
    if text.lower() in ("true", "false", "authorized", "pressed", "released"):
        return False  # as for "has_default_password" and "Power key"
    if _IDENTIFIER.search(words) and text.isalnum() and not _PASSWORD.search(words):
        return False  # however random it looks
    if any(map(_is_random, _LONG_WORD.findall(text))):
        return True
    if _SECRET_TEXT.search(text) or _PLACE.search(words) and _DEGREES.fullmatch(text):
        return True
    if any(named.search(words) and look.fullmatch(text) for named, look in _TELLING_TOGETHER):
        return True
    found = [*_PASSWORD.finditer(words)]
    if not found and not _is_a_reading(words, text) and not _METHOD.fullmatch(text):
        found = [*_MAYBE.finditer(words)]
    subject = words_of(re.sub(r"\(.*?\)", "", name))  # not "Key (hex format)"
    return bool(found) and not _ABOUT_IT.search(subject, found[-1].end())


def looks_random(name: str, text: str) -> bool:
    """Whether a script's string is like a token, and its name gives no other reason for that."""
    is_opaque = bool(re.fullmatch(r"[\w+/=]{12,}", text, re.ASCII)) and _turns(text) > 4
    return is_opaque and not is_personal(name) and not re.search("ver|model|build|fw", name, re.I)


def _turns(text: str) -> int:
    return len(re.findall(r"\d(?=[A-Za-z])|[A-Za-z](?=\d)", text))


def _is_random(word: str) -> bool:
    """Serial numbers and versions keep to one case, or to a few runs of digits."""
    return _turns(word) > 6 and not word.isupper() and not word.islower()


def _is_a_reading(words: str, text: str) -> bool:
    measure = MEASURE.fullmatch(text)
    is_service_id = words == "sid" and text.isdecimal() and len(text) < 4  # a cable modem's
    has_unit = bool(measure and measure["unit"] and measure["unit"] != "°")
    # With no space before it, the unit may be the last letter of a key, as in 12345678A.
    return (
        is_service_id
        or has_unit
        and (" " in text or len(text) < 6)
        or (is_state(text) and text.lower() not in ("none", "n/a", "unknown"))
    )


def is_personal(name: str, text: str = "") -> bool:
    """Whether it tells whose device this is, as a serial number, a MAC address or an SSID does."""
    return bool(_PERSONAL.search(words_of(name)) or _MAC.fullmatch(text))
