"""The names that a build numbers across the library's inner modules."""

from htmlparse_cli._build.inner_names import inner_numbers

TEXTS = {
    "htmlparse_fields._one": """
class Base:
    def __init__(self): self.held = self.offered = self.spelt = 0
    def work(self): return hasattr(self, "spelt")
def helper(amount, named): return amount
""",
    "htmlparse_fields._two": """
from htmlparse_fields._one import Base, helper
class Derived(Base):
    def extra(self): self.own = helper(self.held, named=1)
    def append(self): pass
def outside(thing): thing.loose = 1
""",
    "htmlparse_fields._extractor": "def peek(thing): return thing.offered",
}


def test_what_a_string_a_keyword_a_builtin_or_an_outer_module_names_is_kept():
    numbered = "Base Derived amount extra held helper loose outside own thing work"
    assert inner_numbers(TEXTS).keys() - {"self"} == set(numbered.split())


def test_names_that_one_object_or_module_could_hold_differ():
    numbers = inner_numbers(TEXTS)
    for names in "held work extra own loose", "Base helper Derived outside":
        assert len({numbers[name] for name in names.split()}) == len(names.split())
    assert len(set(numbers.values())) < len(numbers)
