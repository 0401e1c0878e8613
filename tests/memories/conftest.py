import pytest

from vault_tool.markdown.header import read_header, render_header
from vault_tool.memories.relations import relate, unrelate
from vault_tool.pages.find import find_page
from vault_tool.writing.approval import Caller
from vault_tool.writing.write import write


class Memories:
    def __init__(self, site):
        self.site = site

    def path(self, title):
        return f"facts/knowledge/{title}.md"

    def add(self, title, kind="strategy", **fields):
        fields = {
            "wiki_id": f"{kind}-{title}",
            "title": title,
            "type": kind,
            "status": "provisional",
            **fields,
        }
        self.site.write(self.path(title), f"{render_header(fields)}\nAbout {title}.\n")

    def text(self, title):
        return self.site.read(self.path(title))

    def fields(self, title):
        return read_header(self.text(title)).fields

    def change(self, plan):
        return write(self.site.vault_dir, Caller(), plan)

    def relate(self, new, relation, old, *, undo=False):
        act = unrelate if undo else relate
        return self.change(lambda c: act(c, find_page(c, new), find_page(c, old), relation)).commit

    def listed(self):
        return {entry["title"]: entry for entry in self.site.ok("memories")["memories"]}


@pytest.fixture
def memories(site):
    return Memories(site)
