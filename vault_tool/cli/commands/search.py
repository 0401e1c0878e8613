"""`wiki search` and `wiki recall`."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any

import click

from vault_tool.cli.language import tr
from vault_tool.cli.session import Command, Session, pass_session
from vault_tool.cli.where_option import where_option
from vault_tool.index.filters import Filters
from vault_tool.model.errors import BadInput
from vault_tool.model.messages import msg
from vault_tool.search.project_scope import ProjectScope
from vault_tool.search.scoped import SourceHit, in_scope, search_all
from vault_tool.search.search import Hit

_NOTHING = msg("No hits.")


def query_of(words: Sequence[str]) -> str:
    """Join a command's words. Undecodable bytes are an error, since they would match nothing."""
    for word in words:
        if any("\udc80" <= character <= "\udcff" for character in word):
            raise BadInput(msg("The argument {arg} is not UTF-8.", arg=ascii(word)))
    return " ".join(words)


def filter_options(command: Callable[..., None]) -> Callable[..., None]:
    for decorate in (
        where_option,
        click.option("--history", is_flag=True, help="Also search retired pages, History and evidence."),
        click.option("--status", metavar="STATUS", help="Only notes with this status, even a retired one."),
        click.option("--tag", metavar="TAG", help="Only notes with this tag, or one nested under it."),
        click.option("--area", metavar="AREA", help="Only notes in this area."),
        click.option("--type", metavar="TYPE", help="Only notes of this type."),
        click.option(
            "--project", metavar="NAME", help="Keep to this project (default: the one named or around)."
        ),
    ):
        command = decorate(command)
    return command


def _question(command: Callable[..., None]) -> Callable[..., None]:
    limit = click.option("--limit", type=int, metavar="N", help="The most hits to show, up to 20.")
    return click.argument("words", metavar="QUERY", nargs=-1, required=True)(limit(filter_options(command)))


def _describe(hit: Hit) -> str:
    flags = dict.fromkeys([hit.label, *(f"[{mark}]" for mark in hit.marks)])
    snippet = "".join(f"\n    {line}" for line in hit.snippet.splitlines())
    return f"{hit.path}:{hit.line}  {hit.title}  L{hit.level} {' '.join(flags)}{snippet}"


def _describe_source(hit: SourceHit) -> str:
    snippet = "".join(f"\n    {line}" for line in hit.snippet.splitlines())
    return f"{hit.path}:{hit.line}  {hit.heading}".rstrip() + snippet


@click.command(cls=Command)
@_question
@click.option("--level", type=click.IntRange(0, 3), metavar="N", help="Search down to this level (0 to 3).")
@pass_session
def search(
    session: Session,
    /,
    words: Sequence[str],
    limit: int | None,
    level: int | None,
    project: str | None,
    **filters: Any,
) -> None:
    """Search pages, notes and source files with a question, words or a "quoted phrase"."""
    with session.cache() as cache:
        found = search_all(
            cache, query_of(words), project=project, limit=limit, level=level, filters=Filters(**filters)
        )
    blocks = [
        *map(_describe, found.hits),
        *[tr("Sources:")][: len(found.sources)],
        *map(_describe_source, found.sources),
    ]
    session.show(found.as_json(), "\n\n".join(blocks) or _NOTHING)


@click.command(cls=Command)
@_question
@click.option(
    "--goal", "goals", multiple=True, metavar="TEXT", help="Favour what serves this goal. Repeatable."
)
@click.option("--topic", default="", metavar="NAME", help="Favour notes with this topic, tag or area.")
@click.option("--explain", is_flag=True, help="Show the factors behind each score.")
@pass_session
def recall(
    session: Session,
    /,
    words: Sequence[str],
    limit: int | None,
    goals: Sequence[str],
    topic: str,
    explain: bool,
    project: str | None,
    **filters: Any,
) -> None:
    """Recall knowledge and raw material, favouring lessons, memories in use and current goals."""
    from vault_tool.search.recall import WEIGHTS, Recalled, Recollection, recall

    query = query_of(words)

    def within(scope: ProjectScope | None) -> Recollection:
        chosen = Filters(**filters)
        return recall(
            session.vault_dir,
            cache,
            query,
            limit=limit,
            filters=chosen,
            goals=goals,
            topic=topic,
            scope=scope,
        )

    with session.cache() as cache:
        found = in_scope(cache, query, project, within)

    def describe(hit: Recalled) -> str:
        shares = [f"{name} {value:g} × {WEIGHTS[name]}" for name, value in hit.factors.items() if value]
        reasons = tr(
            "\n    score {score:g} = relevance {relevance:g} × ({names})",
            score=hit.score,
            relevance=hit.relevance,
            names=" + ".join(["1", *shares]),
        )
        return _describe(hit) + reasons * explain

    hidden = () if explain else ("relevance", "factors")
    result = {
        group: [{key: value for key, value in hit.items() if key not in hidden} for hit in hits]
        for group, hits in asdict(found).items()
    }
    groups = ((tr("Knowledge"), found.hits), (tr("Raw material (not reviewed)"), found.raw))
    text = "\n\n".join(part for name, hits in groups if hits for part in (f"{name}:", *map(describe, hits)))
    session.show(result, text or _NOTHING)
