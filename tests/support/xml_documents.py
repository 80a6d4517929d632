"""Random well-formed XML, and what ElementTree makes of it."""

from xml.etree import ElementTree

# Most are special in HTML.
NAMES = """v temp Zone1 a.b _x s:Body über br link input source p li td tr table select option title
script style textarea template html head body form svg b pre meta frameset plaintext""".split()
TEXTS = ["1", "-2.5", "on", " ", "\n  ", "\r\n", "é€", "a_b:c", "&amp;", "&lt;b&gt;", "&#65;&#xe9;"]
TEXTS += ["&apos;&quot;", ">", "] ", "<![CDATA[<p>&amp;]]]>", "<![CDATA[]]>", "<!-- <v>0</v> -->"]
TEXTS += ["<?pi a > <v>?>", "<?xml-stylesheet a='>'?>"]
VALUES = ["", "1", "a b", "/", "/>", "&amp;&lt;", "é"]
DOCTYPES = [
    "",
    "<!DOCTYPE root SYSTEM 'root.dtd'>",
    "<!DOCTYPE root []>",
    """<!DOCTYPE root [<!ELEMENT v (#PCDATA)><!-- it's ]> --><!ENTITY e "]><v>'"><?pi ]>'?>] >""",
]


def document(random):
    def content(depth):
        parts = []
        for _ in range(random.randrange(5) if depth else 0):
            parts.append(element(depth - 1) if random.random() < 0.6 else random.choice(TEXTS))
        return "".join(parts) or random.choice(["", *TEXTS])

    def element(depth):
        name = random.choice(NAMES)
        tag = name
        for attribute in random.sample(["id", "n", "Unit"], random.randrange(3)):
            quote = random.choice("'\"")
            tag += f" {attribute}{random.choice(['=', ' = '])}{quote}{random.choice(VALUES)}{quote}"
        space = random.choice(["", "", " ", "\n"])
        if random.random() < 0.25:
            return f"<{tag}{space}/>"
        return f"<{tag}{space}>{content(depth)}</{name}{space}>"

    prolog = '<?xml version="1.0"?>' + random.choice(["", "\n<!--c-->"]) + random.choice(DOCTYPES)
    return f"{prolog}<root xmlns:s='s'>{element(2)}{content(3)}</root>".encode()


def name_of(element):
    return element.tag.replace("{s}", "s:").lower()


def outline(element):
    inside = "".join(outline(child) + (child.tail or "") for child in element)
    return f"<{name_of(element)}>{element.text or ''}{inside}</{name_of(element)}>"


def text_of(element):
    return " ".join("".join(element.itertext()).split())


def fields_and_values(random, body):
    """Fields along random paths, and the values that ElementTree finds there."""
    root = ElementTree.fromstring(body)
    fields, values = {}, {}
    for number in range(4):
        selector, matches = "body > root", [root]
        while (children := [child for it in matches for child in it]) and (
            matches == [root] or random.random() < 0.6
        ):
            tag = random.choice(children).tag
            selector += " > " + tag.replace("{s}", "s\\:").replace(".", "\\.")
            matches = [child for child in children if child.tag == tag]
        field = {"css": selector}
        found = [text_of(it) for it in matches]
        if attributes := [it.get("Unit") for it in matches if "Unit" in it.attrib]:
            field["attr"], found = "Unit", attributes
        if number % 2:
            field["index"] = random.randrange(-len(found), len(found))
            found = found[field["index"]]
        else:
            field["all"] = True
        fields[f"f{number}"], values[f"f{number}"] = field, found
    return fields, values
