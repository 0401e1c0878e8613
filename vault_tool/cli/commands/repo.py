"""`wiki repo`."""

from dataclasses import asdict
from pathlib import Path

import click

from vault_tool.cli.confirm import confirmed, yes_option
from vault_tool.cli.language import tr, tr_plural
from vault_tool.cli.output import progress
from vault_tool.cli.session import Group, Session, pass_session
from vault_tool.repomap.registry import Ownership, mark_page
from vault_tool.repomap.status import MapStatus, map_statuses
from vault_tool.writing.approval import Caller


@click.group(cls=Group)
def repo() -> None:
    """Map code repositories."""


@repo.command()
@click.argument("path", type=click.Path(path_type=Path))
@yes_option
@pass_session
def build(session: Session, path: Path, yes: bool) -> None:
    """Write or update a repository's map: overview, directories, tech stack and symbol tables.

    The repository is only read. The first build asks for confirmation. A page that you edited is never
    overwritten.
    """
    from vault_tool.repomap.build import Built, build_map  # Only this command needs the parsers.

    def operation(caller: Caller) -> Built:
        with progress() as report:
            return build_map(session.vault_dir, caller, path, report)

    built = confirmed(session, operation, yes=yes)
    session.warn_all(built.warnings)
    changed = tr_plural(
        "Wrote {count} page, removed {removed}.",
        "Wrote {count} pages, removed {removed}.",
        len(built.written),
        removed=len(built.removed),
    )
    lines = [
        tr(
            "{name}: {modules}, {symbols}.",
            name=built.name,
            modules=tr_plural("{count} module", "{count} modules", built.modules),
            symbols=tr_plural("{count} symbol", "{count} symbols", built.symbols),
        ),
        changed if built.written or built.removed else tr("The map is up to date."),
        *(tr("Left alone, as it is yours: {page}", page=page) for page in built.taken_over),
        *([tr("Start at {overview}", overview=built.overview)] if built.overview else []),
    ]
    session.show({key: value for key, value in asdict(built).items() if key != "warnings"}, "\n".join(lines))


@repo.command()
@pass_session
def status(session: Session) -> None:
    """Show which maps are stale (20 commits behind), and the pages that are not rebuilt."""
    found = map_statuses(session.vault_dir)
    text = "\n".join(map(_described, found)) or tr("No maps yet. Next: wiki repo build PATH")
    session.show({"maps": [asdict(entry) for entry in found]}, text)


def _described(found: MapStatus) -> str:
    age = (
        ""
        if found.behind is None
        else tr_plural(
            ", {count} commit since the last build", ", {count} commits since the last build", found.behind
        )
    )
    pages = tr_plural("{count} page", "{count} pages", sum(page.path is not None for page in found.pages))
    lines = [f"{found.name}: {found.state}{age}; {pages}; {found.path or tr('no path on this machine')}"]
    lines += [
        f"  {p.ownership}: {p.path or p.id}" for p in found.pages if p.ownership != Ownership.REBUILDABLE
    ]
    return "\n".join(lines)


@repo.command()
@click.argument("page")
@click.argument("ownership", type=click.Choice([choice.value for choice in Ownership]))
@yes_option
@pass_session
def mark(session: Session, page: str, ownership: str, yes: bool) -> None:
    """Say who keeps a page of a map.

    The next build rewrites a rebuildable page, even one that you had edited; leaves one that is taken over
    alone; and removes an ignored one, unless you edited it.
    """
    receipt = confirmed(
        session, lambda caller: mark_page(session.vault_dir, caller, page, Ownership(ownership)), yes=yes
    )
    session.warn_all(receipt.warnings)
    result = {"id": receipt.result, "ownership": ownership, "commit": receipt.commit}
    session.show(result, tr("{page} is {ownership}.", page=page, ownership=ownership))
