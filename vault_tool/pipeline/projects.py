"""Matches each project folder to its entity, also after the folder has moved."""

from vault_tool.index.tokens import name_key
from vault_tool.model import memory
from vault_tool.model.digests import digest, version_of
from vault_tool.model.items import ItemKind
from vault_tool.model.technologies import technology_named
from vault_tool.model.terms import ENTITY_TYPES
from vault_tool.pages.create import id_for
from vault_tool.pipeline.run import Entity, Run
from vault_tool.privacy.secrets import find_secrets
from vault_tool.sources.discover import Project
from vault_tool.storage.entity_ledger import entity_id_in, parse_entity_ledger
from vault_tool.storage.ledger import entities_folder, entity_ledger_path, projects_file
from vault_tool.storage.records import Record


def identify_projects(run: Run) -> None:
    """Add an entity to the run for each project folder, known, moved or new."""
    records = run.changes.records(projects_file(run.vault_dir.layout))
    known = {record["root"]: record["id"] for record in records}
    taken = set(known.values())
    here = {project.root for project in run.sources.survey.projects}
    present = {known[root] for root in here if root in known}
    absent = [r for r in records if r["id"] not in present and not run.sources.presence.is_online(r["root"])]
    titles = {page.wiki_id: page.title for page in run.changes.entries(pages_only=True)}
    for project in run.sources.survey.projects:
        former = None if project.root in known else _former_place(run, project, absent)
        wiki_id = str(former["id"] if former else known.get(project.root) or _new_id(run, project, taken))
        taken.add(wiki_id)
        entity = run.entities.setdefault(
            wiki_id, Entity(wiki_id, "project", titles.get(wiki_id, project.title))
        )
        entity.projects.append(project)
        if former:
            absent = [record for record in absent if record["id"] != wiki_id]
            entity.moved = (former["root"], project.root)
    for record in records:  # A folder that is still there, but has lost what made it a project.
        if record["id"] not in run.entities and run.sources.presence.is_online(record["root"]):
            entity_for(run, record["id"], "project", record["id"])


def entity_for(run: Run, wiki_id: str, page_type: str = "", title: str = "") -> Entity:
    """The run's entity with this id, which is added if the run lacks it."""
    if wiki_id not in run.entities:
        page = next(iter(run.changes.with_id(wiki_id)), None)
        run.entities[wiki_id] = (
            Entity(wiki_id, page.type, page.title) if page else Entity(wiki_id, page_type, title)
        )
    return run.entities[wiki_id]


def add_other_entities(run: Run) -> None:
    """Add the entities that are no project here, but have items waiting or facts that an agent proposed."""
    changes = run.changes
    for wiki_id, items in list(run.inbox.waiting_on.items()):
        if wiki_id:
            entity_for(run, wiki_id, wiki_id.partition("-")[0], items[0].entity)
    projects = {entity_ledger_path(changes.layout, wiki_id) for wiki_id in run.entities}
    for path in changes.files_in(entities_folder(changes.layout)):
        content = b"" if path in projects else changes.read(path) or b""
        if b'"by": "agent"' in content or b'"by": "owner"' in content:
            wiki_id = parse_entity_ledger(content, path).parent or entity_id_in(content, path)
            if changes.with_id(wiki_id):
                entity_for(run, wiki_id)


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
    return wiki_id if unused else f"{wiki_id}-{digest(project.root, length=4)}"


def remote_of(run: Run, project: Project) -> str:
    """The project's git remote in comparable form, or empty text."""
    from vault_tool.model.values import value_key  # A run with no change does not need it.

    files = (file for file in project.files if file.format == "git_config")
    remotes = (
        f.value
        for file in files
        for f in run.sources.reader.reading(file).findings
        if f.attribute == "remote"
    )
    return next((value_key("remote", remote) for remote in remotes if not find_secrets(remote)), "")


def source_version(text: str | None) -> str:
    """Hash a source's decoded text, so that encoding and line ends do not count. Empty for a missing file."""
    return "" if text is None else version_of(text.encode("utf-8", "replace"))


def _former_place(run: Run, project: Project, absent: list[Record]) -> Record | None:
    """The record of the absent project that this one is, going by its remote or its files."""
    remote = remote_of(run, project) if absent else ""
    for record in absent:
        if remote and record.get("remote"):
            if remote == record["remote"]:
                return record
        elif _has_files_of(run, project, record):
            return record
    return None


def _has_files_of(run: Run, project: Project, record: Record) -> bool:
    """Whether at least half of the files cited for an absent project are in this one, unchanged."""
    prefix, path = f"{record['root']}/", entity_ledger_path(run.vault_dir.layout, record["id"])
    versions = {
        f"{project.root}/{source.removeprefix(prefix)}": version
        for source, version in parse_entity_ledger(run.changes.read(path), path).versions.items()
        if source.startswith(prefix) and "licen" not in source.lower()  # Unrelated projects share these.
    }
    same = sum(
        source_version(run.sources.reader.text(source)) == version for source, version in versions.items()
    )
    return same > 0 and 2 * same >= len(versions)


def register_projects(run: Run, entities: list[Entity]) -> None:
    """Remember the folders of those entities that have a page. An old root stays for other clones."""
    path = projects_file(run.vault_dir.layout)
    records = {record["root"]: record for record in run.changes.records(path)}
    for entity in entities:
        for project in entity.projects if run.changes.with_id(entity.id) else ():
            old = records.get(project.root, {})
            if not old.get("remote") and ((remote := remote_of(run, project)) or not old):
                records[project.root] = {
                    "root": project.root,
                    "id": old.get("id", entity.id),
                    "remote": remote,
                }
    run.changes.put_records(path, records.values())


def entity_names(run: Run) -> dict[str, str]:
    """The id behind each name that prose may mention. A name that two entities share is left out."""
    pages = run.changes.entries(pages_only=True, under=run.vault_dir.layout.facts)
    named = [
        (name, page.wiki_id)
        for page in pages
        if page.type in ENTITY_TYPES and page.type != "decision" and not memory.is_retired(page.fields)
        if not (page.type == "technology" and _is_everywhere(page.title))
        for name in (page.title, *page.aliases)
    ]
    paged = {page.wiki_id for page in pages}
    coming = [s for s in run.entities.values() if s.projects and s.id not in paged]
    named += [
        (entity.title, entity.id)
        for entity in coming
        if ItemKind.CREATE.slot(entity.id) not in run.inbox.rejected
    ]
    holders: dict[str, set[str]] = {}
    for name, wiki_id in named:
        holders.setdefault(name_key(name), set()).add(wiki_id)
    return {name: wiki_id for name, wiki_id in named if len(holders[name_key(name)]) == 1}


def _is_everywhere(title: str) -> bool:
    """Whether a technology is a language or runtime, which prose names too often to mean a relation."""
    technology = technology_named(title)
    return technology is not None and technology.kind in ("language", "runtime")
