"""What the README and docs/ point to and quote is there."""

import ast
import re

import pytest
from runtimes import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SOURCES = ("lib", "firmware", "tools/htmlparse_cli")


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", it).lower().replace(" ", "-") for it in headings}


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)]+)\)", re.sub(r"`[^`\n]*`", "", prose(page)))
    assert [link for link in links if not leads_somewhere(page, link)] == []


def test_the_readme_lists_every_page():
    assert [it.name for it in PAGES[1:] if f"(docs/{it.name})" not in prose(PAGES[0])] == []


def test_troubleshooting_quotes_real_messages():
    files = [path for folder in SOURCES for path in (ROOT / folder).rglob("*.py")]
    nodes = [node for path in files for node in ast.walk(ast.parse(path.read_bytes()))]
    texts = "\n".join(str(node.value) for node in nodes if isinstance(node, ast.Constant))
    cells = re.findall(r"^\| (`.*?`) \|", prose(ROOT / "docs/troubleshooting.md"), re.MULTILINE)
    quoted = re.findall(r"`(.*?)`", " ".join(cells))
    assert len(quoted) > 30
    assert [it for it in quoted if any(part not in texts for part in it.split(" ... "))] == []
