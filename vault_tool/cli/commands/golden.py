"""`wiki golden`."""

import click

from vault_tool.admin import config
from vault_tool.cli.confirm import caller_of
from vault_tool.cli.language import tr
from vault_tool.cli.output import table
from vault_tool.cli.session import Group, Session, pass_session
from vault_tool.writing.golden import read_golden, run_golden, shortfall


@click.group(cls=Group)
def golden() -> None:
    """Keep searches that must go on finding their page."""


@golden.command()
@click.argument("query")
@click.argument("page")
@pass_session
def add(session: Session, query: str, page: str) -> None:
    """Require that QUERY finds PAGE among its first five hits."""
    receipt = config.add_query(session.vault_dir, caller_of(session), query, page)
    session.warn_all(receipt.warnings)
    session.show(
        {"query": query, "path": receipt.result, "commit": receipt.commit},
        tr("“{query}” must find {result}.", query=query, result=receipt.result),
    )


@golden.command()
@click.argument("query")
@pass_session
def remove(session: Session, query: str) -> None:
    """Drop a query, accepting what search finds now."""
    receipt = config.remove_query(session.vault_dir, caller_of(session), query)
    session.show({"query": query, "commit": receipt.commit}, tr("Removed “{query}”.", query=query))


@golden.command()
@pass_session
def run(session: Session) -> int:
    """Run the queries. It fails when too few pass."""
    vault_dir = session.vault_dir
    with session.cache() as cache:
        trials = run_golden(
            cache, read_golden(vault_dir.read(vault_dir.layout.golden), vault_dir.layout.golden)
        )
    ok = not shortfall(trials, vault_dir.settings["golden.threshold"])
    rows = [
        (
            tr("pass") if t.passed else tr("FAIL") if t.path else tr("gone"),
            t.golden.query,
            t.path or t.golden.expect,
        )
        for t in trials
    ]
    queries = [{"query": t.golden.query, "path": t.path, "passed": t.passed, "hits": t.hits} for t in trials]
    session.show(
        {"ok": ok, "queries": queries},
        (lambda: table(("", tr("Query"), tr("Page")), rows)) if rows else tr("No golden queries."),
    )
    return int(not ok)
