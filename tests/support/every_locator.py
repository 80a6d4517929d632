"""A small page on which every locator finds something."""

PAGE = b"""<meta charset=latin1><title>R\xe9</title><script>var v = [1, 'a' + 'b'], s = '1|2|3|4'
</script><h2>S</h2><div><b>L</b> 5 <i>V</i><br></div><form><table><tr><th>A<th colspan=2>H
<tr><td rowspan=2>r<td><input type=radio name=n value=1 checked><td>[6]<tr><td>7<td><select name=s>
<option>8</select></table></form><ul><li><i>9</i><li><i>10</i></ul>"""
FIELDS = {
    "title": "title",
    "last": "li:last-child",
    "typed": {"css": "li:nth-of-type(2) > i", "within": "ul", "section": "S", "after": "<form"},
    "label": {"label": "L"},
    "column": {"column": "H", "offset": 1, "row": "r"},
    "table": {"table": "H"},
    "radio": {"input": "n"},
    "form": {"form": "form"},
    "js": {"js": "v"},
    "stride": {"js": "s", "split": "|", "stride": 2, "fields": {"a": {"part": 1}}},
    "between": {"between": ["<td>[", "]"]},
    "each": {"each": "li", "key": "v", "fields": {"v": "i"}},
    "any": {"any": ["u", "h2"]},
}
VALUES = {
    "title": "Ré",
    "last": "10",
    "typed": "10",
    "label": "5 V",
    "column": "[6]",
    "table": [{"A": "r", "H": "1", "H 2": "[6]"}, {"A": "r", "H": "7", "H 2": "8"}],
    "radio": "1",
    "form": {"n": "1", "s": "8"},
    "js": ["1", "ab"],
    "stride": [{"a": "2"}, {"a": "4"}],
    "between": "6",
    "each": {"9": {"v": "9"}, "10": {"v": "10"}},
    "any": "S",
}
