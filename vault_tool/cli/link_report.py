"""The text of `wiki links`: grouped by what would mend the links, or one line for each."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from vault_tool.cli.language import tr, tr_plural
from vault_tool.model.messages import joined
from vault_tool.pages.graph import FaultyLink, LinkReport, MissingTarget

_MOST = 10  # Lines under one heading.


def every_line(report: LinkReport) -> Iterator[str]:
    yield from (f"broken     {x.path}:{x.line}  {x.target}" for x in report.broken)
    yield from (f"anchor     {x.path}:{x.line}  {x.target}" for x in report.missing_anchors)
    for link in report.ambiguous:
        yield f"ambiguous  {link.path}:{link.line}  {link.target}: {joined(' or ', link.candidates)}"
    yield from (f"orphan     {path}" for path in report.orphans)
    yield _totals(report)


def grouped_lines(report: LinkReport) -> Iterator[str]:
    """A short report in full; a long one by target, with the most linked first."""
    if len(report.broken + report.missing_anchors + report.ambiguous) + len(report.orphans) <= _MOST:
        *lines, totals = every_line(report)
        hints = [
            tr("“{target}” may mean {meant}.", target=x.target, meant=x.meant)
            for x in report.missing_targets
            if x.meant
        ]
        yield from (*lines, *hints, totals)
        return
    unknown = [x for x in report.missing_targets if not x.meant]
    sections = {
        tr("Links that name a file by its alias, title or old folder. Point them at the file:"): [
            f"{_missing(x)}  → {x.meant}" for x in report.missing_targets if x.meant
        ],
        tr("Headings and blocks that are not there. Correct the link or the heading:"): [
            f"anchor     {links[0].target}  {_where(links)}" for links in _alike(report.missing_anchors)
        ],
        tr("Names that several files share. Add the folder to the link:"): [
            f"ambiguous  {links[0].target}  {_where(links)}: {joined(' or ', links[0].candidates[:3])}"
            for links in _alike(report.ambiguous)
        ],
        tr("Notes that are not written yet, the most wanted first:"): [
            _missing(x) for x in unknown if not x.attachment
        ],
        tr("Attachments that are missing. Copy them into the vault:"): [
            _missing(x) for x in unknown if x.attachment
        ],
        tr("Notes that nothing links to:"): _orphans(report.orphans),
    }
    for heading, lines in sections.items():
        if lines:
            rest = [tr("… and {count} more.", count=len(lines) - _MOST)] if len(lines) > _MOST else []
            yield from (heading, *lines[:_MOST], *rest, "")
    yield _totals(report)
    yield tr("`wiki links --all` lists each one.")


def _missing(missing: MissingTarget) -> str:
    place = missing.paths[0] if len(missing.paths) == 1 else tr("{count} files", count=len(missing.paths))
    links = tr_plural("{count} link in {place}", "{count} links in {place}", missing.links, place=place)
    return f"broken     {missing.target}  ({links})"


def _alike(links: Sequence[FaultyLink]) -> list[list[FaultyLink]]:
    groups: defaultdict[object, list[FaultyLink]] = defaultdict(list)
    for link in links:
        groups[link.target.casefold(), link.candidates].append(link)
    return sorted(groups.values(), key=len, reverse=True)


def _where(links: Sequence[FaultyLink]) -> str:
    more = tr(" and {count} more", count=len(links) - 1) if links[1:] else ""
    return f"({links[0].path}:{links[0].line}{more})"


def _orphans(paths: Sequence[str]) -> list[str]:
    if len(paths) <= _MOST:
        return [f"orphan     {path}" for path in paths]
    folders = Counter(posixpath.dirname(path) or "." for path in paths)
    return [
        f"orphan     {folder}/  ({tr_plural('{count} note', '{count} notes', count)})"
        for folder, count in folders.most_common()
    ]


def _totals(report: LinkReport) -> str:
    anchors = (
        [tr_plural("{count} missing anchor", "{count} missing anchors", len(report.missing_anchors))]
        if report.missing_anchors
        else []
    )
    counts = [
        tr("{count} broken", count=len(report.broken)),
        *anchors,
        tr("{count} ambiguous", count=len(report.ambiguous)),
    ]
    return f"{', '.join(counts)}, {tr_plural('{count} orphan', '{count} orphans', len(report.orphans))}."
