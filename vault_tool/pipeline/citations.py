"""Articles in a run: statements whose cited lines changed are marked, and citations follow renamed files."""

from typing import TYPE_CHECKING

from vault_tool.citations.articles import Articles, PageState
from vault_tool.model.i18n import Phrase
from vault_tool.model.memory import STALE_SOURCES
from vault_tool.model.messages import msg
from vault_tool.model.terms import Verdict, Zone
from vault_tool.pipeline.run import Run

if TYPE_CHECKING:
    from vault_tool.citations.check import Checker

_STALE = Phrase("stale, since {source} changed", "已过时：{source} 有改动")
_ACTIVE = Phrase("no longer stale: {source}", "不再过时：{source}")
_RENAMED = Phrase("{old} is now {new}", "{old} 已改名为 {new}")


def mark_stale_statements(run: Run) -> None:
    """Bring the marks of every article in line with its sources, and warn of each stale statement."""
    articles, changes = Articles(run.changes.cache, run.changes.read, run.sources.presence), run.changes
    if not (states := articles.unsettled()):
        return
    from vault_tool.citations.stale import stale_in
    from vault_tool.privacy.secrets import find_secrets
    from vault_tool.storage.repository import Repository
    from vault_tool.writing.citations import record_cited_files
    from vault_tool.writing.guards import in_self_layer

    ignored = Repository(run.vault_dir.root).ignored([state.page.path for state in states])
    for state in states:
        path = state.page.path
        if not (page := changes.entry(path)) or path in ignored or changes.cache.exclusions.hides(path):
            continue
        if changes.is_staged(path):
            state = articles.state(page, changes.text(path))
        run.results.stale += [found.summary for found in stale_in(articles, state)]
        for checked in state.citations:
            if checked.unchecked and articles.checker.files.exists(checked.source):
                run.warn(
                    msg(
                        "{source} cannot be read ({unchecked}), so no citation of it changes.",
                        source=checked.source,
                        unchecked=checked.unchecked,
                    )
                )
        # A mark on a draft would undo the owner's tick, and a fault in a page would stop the whole run.
        fixed = in_self_layer(changes.layout, path) or path.startswith(f"{changes.layout.drafts}/")
        faulty = page.header_error or state.text.encode() != changes.read(path)
        if not fixed and not faulty and not find_secrets(state.text, changes.allowed):
            text = _marked(run, articles.checker, state)
            changes.put(path, text)
            record_cited_files(changes, articles.checker.files, text)


def _marked(run: Run, checker: "Checker", state: PageState) -> str:
    """A page's text with its marks and links up to date. Each change gets a line in the report."""
    from vault_tool.citations.footnotes import with_marks
    from vault_tool.markdown.header import Header, set_field
    from vault_tool.model.splice import splice

    page, edits, said = state.page, [], []
    # Lines that only moved are not worth a commit, but a page that is written anyway says where they are.
    is_written = any(
        c.stale != c.stored.marked or (c.span and c.source != c.stored.source) for c in state.citations
    )
    for checked in state.citations:
        stored = checked.stored
        if checked.stale != stored.marked:
            said.append((_STALE if checked.stale else _ACTIVE).say(run.lang, source=stored.where))
        renamed = checked.source != stored.source
        if checked.span and (renamed or (is_written and checked.span != (stored.first, stored.last))):
            new = stored._replace(source=checked.source, first=checked.span[0], last=checked.span[1])
            link = new.render(checker.files.url(checked.source, *checked.span))
            edits.append((checked.footnote.opening, checked.footnote.end, f" {link}"))
            said += [_RENAMED.say(run.lang, old=stored.source, new=checked.source)] * renamed
    text = with_marks(splice(state.text, edits), state.stale_names, run.lang)
    marked = Header(page.fields).texts(STALE_SOURCES)
    if marked != state.changed_files:
        text = set_field(text, STALE_SOURCES, state.changed_files or None, path=page.path)
        said += [_STALE.say(run.lang, source=s) for s in state.changed_files if s not in marked]
        said += [_ACTIVE.say(run.lang, source=s) for s in marked if s not in state.changed_files]
    for summary in dict.fromkeys(said):
        run.did(Verdict.UPDATE, Zone.GREEN, page.title, page.path, summary)
    return text
