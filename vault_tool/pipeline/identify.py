"""Matches each project folder to its entity, and keeps the records of those folders."""

import itertools

from vault_tool.model import memory
from vault_tool.model.digests import digest
from vault_tool.model.messages import msg
from vault_tool.pages.create import id_for
from vault_tool.pipeline.likeness import Identities
from vault_tool.pipeline.placement import place_folders, seen_stamp
from vault_tool.pipeline.projects import entity_for
from vault_tool.pipeline.run import Entity, Run
from vault_tool.sources.discover import Project
from vault_tool.sources.presence import Presence
from vault_tool.storage.ledger import entity_ledger_path, projects_file


def identify_projects(run: Run) -> None:
    """Add an entity to the run for each project folder, known, moved or new."""
    path, sources = projects_file(run.vault_dir.layout), run.sources
    before = run.changes.records(path)
    placement = place_folders(run, before, Identities(run))
    records = placement.records
    if records != {record["root"]: record for record in before}:
        run.changes.put_records(path, records.values())
    taken = {record["id"] for record in (*before, *records.values())}
    titles = {page.wiki_id: page.title for page in run.changes.entries(pages_only=True)}
    for project in sources.survey.projects:
        record = records.get(project.root)
        wiki_id = str(record["id"]) if record else _new_id(run, project, taken)
        taken.add(wiki_id)
        entity = run.entities.setdefault(
            wiki_id, Entity(wiki_id, "project", titles.get(wiki_id, project.title))
        )
        entity.projects.append(project)
        entity.like = "" if record else placement.like.get(project.root, "")
    left: set[str] = set()
    for wiki_id, moves in placement.moves.items():
        entity_for(run, wiki_id, "project", wiki_id).moves = moves
        left.update(move.old for move in moves if move.certain)
    left.difference_update(project.root for project in sources.survey.projects)
    # Without the roots that were left, their files count as gone, and questions about them are withdrawn.
    sources.presence = Presence(run.vault_dir, [r for r in records.values() if r["root"] not in left])
    for record in records.values():  # A folder that is still there, but has lost what made it a project.
        if record["id"] not in run.entities and sources.presence.is_online(record["root"]):
            entity_for(run, record["id"], "project", record["id"])


def _new_id(run: Run, project: Project, taken: set[str]) -> str:
    """Choose a new project's id. A page that the owner made beforehand is used, to avoid a duplicate."""
    made = [
        e for e in run.changes.named(project.title) if e.type == "project" and e.wiki_id not in ("", *taken)
    ]
    if len(made) == 1:
        return made[0].wiki_id
    wiki_id = id_for("project", project.title)
    free = wiki_id not in taken and not run.changes.with_id(wiki_id)
    unused = free and not run.changes.exists(entity_ledger_path(run.vault_dir.layout, wiki_id))
    if unused:
        return wiki_id
    # A root that changed hands may have had a page under the first of these.
    tries = (f"{wiki_id}-{digest(project.root + '+' * n, length=4)}" for n in itertools.count())
    return next(other for other in tries if other not in taken)


def register_projects(run: Run, entities: list[Entity]) -> None:
    """Remember the folders of those entities that have a page. An old root stays for other clones."""
    path, identities = projects_file(run.vault_dir.layout), Identities(run)
    records = {record["root"]: record for record in run.changes.records(path)}
    # Machines may differ on a remote or a first commit, so these change only in a run that commits anyway.
    writing = bool(run.changes.edits())
    for entity in entities:
        for root in (p.root for p in entity.projects) if run.changes.with_id(entity.id) else ():
            if root not in records:
                like = {"like": entity.like} if entity.like else {}
                records[root] = {**identities.record_for(root, entity.id), **like}
            record = records[root]
            if (writing or not record.get("remote")) and (remote := identities.remote(root)):
                record["remote"] = remote
            if writing and (commit := identities.history(root)):
                record["history"] = commit
    run.changes.put_records(path, records.values())


def _warn_of_returns(run: Run) -> None:
    """Say once that an archived project is back, since nothing else would show why it gets no facts."""
    seen = run.sources.seen.projects
    for entity in run.entities.values():
        unseen = "" if any(move.certain for move in entity.moves) else None
        back = [project.root for project in entity.projects if seen.get(project.root, unseen) == ""]
        pages = run.changes.with_id(entity.id) if back else []
        if pages and pages[0].status == "archived":
            run.warn(
                msg(
                    "{back} is back, but {path} is archived. `wiki page restore` updates it again.",
                    back=back[0],
                    path=pages[0].path,
                )
            )


def note_seen_projects(run: Run) -> None:
    """Update this machine's memory of project folders, and judge presence by the records as staged."""
    sources, records = run.sources, run.changes.records(projects_file(run.vault_dir.layout))
    ids, seen = {record["root"]: record["id"] for record in records}, sources.seen.projects
    for entity in run.entities.values():
        pages = run.changes.with_id(entity.id) if entity.moves else []
        result = run.results.by_entity.get(entity.id)
        # A page that could not be written follows its folder in a later run.
        if pages and not memory.is_retired(pages[0].fields) and not (result and result.held):
            for move in entity.moves:
                seen.pop(move.old, None)
    _warn_of_returns(run)
    seen.update(dict.fromkeys(seen.keys() - {project.root for project in sources.survey.projects}, ""))
    seen.update((p.root, seen_stamp(p, ids[p.root])) for p in sources.survey.projects if p.root in ids)
    sources.seen.projects = {root: stamp for root, stamp in seen.items() if root in ids}
    sources.presence = Presence(run.vault_dir, records, sources.seen)
