"""Reads package.json."""

import re
from dataclasses import replace
from functools import lru_cache

from vault_tool.model.technologies import technology_named
from vault_tool.sources.document import Document
from vault_tool.sources.extractors.common import add_dependency, add_license, add_node, add_people
from vault_tool.sources.extractors.operating import INCIDENTAL, INFERRED, add_port, add_task
from vault_tool.sources.extractors.runnable import lacks_files
from vault_tool.sources.positions import Node, parse_json
from vault_tool.sources.registry import extractor
from vault_tool.sources.script_programs import is_dead, starts_tests
from vault_tool.sources.shell_commands import task_kind
from vault_tool.sources.yaml_nodes import parse_yaml

_DEPENDENCIES = {
    "dependencies": "dependency",
    "peerDependencies": "dependency",
    "optionalDependencies": "optional-dependency",
    "devDependencies": "dev-dependency",
}
_COMPILES = re.compile(
    r"\b(?:tsc|tsx|ts-node|tsup|tshy|tsdown|unbuild|next|nest|ng|nuxt|vite|vitest|turbo|nx|astro|expo"
    r"|vue-tsc)\b|\.ts\b"
)
_NO_TEST = re.compile(
    r"\s*+(?:(?:npm|pnpm|yarn|bun)(?: run)? )?"
    r"(?:echo|exit|(?:es)?lint|prettier|standard|xo|tsc|type-?check|build|prod(?:uction)?)(?![\w:-])"
)
_RUNTIMES = {"node": "Node.js", "bun": "Bun", "deno": "Deno"}
_LOCKS = {"pnpm-lock.yaml": "pnpm", "pnpm-workspace.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun run"}
_LOCKS |= {"bun.lockb": "bun run", "package-lock.json": "npm", "npm-shrinkwrap.json": "npm"}
_NAMED_MANAGER = re.compile(r'"packageManager"\s*+:\s*+"(npm|pnpm|yarn|bun)[@"]')
_FOR_DEVELOPMENT = ("dev", "develop", "start-dev", "start:dev")
_DEV_SERVER = re.compile(r"electron|\bdev\b")
_BUILT_IN = ("pnpm deploy", "pnpm server", "pnpm up", "yarn up")  # These would not run the script.
_SERVES_A_BUILD = re.compile(r"(?:\S++ )??(?:next start|nuxt start|docusaurus serve)\b")
_ONLY_THE_CLIENT = re.compile(
    r"[^&]*(?:\bcd|--prefix|--cwd|--dir) \W*+(?:client|front-?end|ui|web)/? (?:&& )?[^&]*$"
)
_SERVERS = ("next", "nuxt", "fastify", "koa", "@nestjs/core")
# With one of these, an application is compiled with its framework, which is then listed among the tools.
_BUNDLED_WITH = {
    "vue": ("@vitejs/plugin-vue", "@vitejs/plugin-vue2", "vue-loader", "@vue/cli-service"),
    "react": ("@vitejs/plugin-react", "@vitejs/plugin-react-swc", "react-scripts"),
}
# Beside one of these, a package.json that offers no code only builds the project's assets.
_OTHER_MANIFESTS = (
    "composer.json",
    "Gemfile",
    "pyproject.toml",
    "requirements.txt",
    "go.mod",
    "mix.exs",
    "pom.xml",
)


@extractor("package_json", files=["package.json"], manifest=True)
def read(document: Document) -> None:
    """Add an npm package's metadata, commands and dependencies."""
    package = parse_json(document.text)
    _identity(document, package)
    _language(document, package)
    for key, runtime in _RUNTIMES.items():
        is_a_manager = key == "bun" and package.at("engines", "npm").text
        if (wanted := package.at("engines", key)).text and not is_a_manager:
            document.add("runtime", f"{runtime} {wanted.text.strip('*')}", wanted.span)
    for engine in package.at("devEngines", "runtime").items():
        if (known := _RUNTIMES.get(engine.at("name").text)) and (wanted := engine.at("version")).text:
            document.add("runtime", f"{known} {wanted.text}", wanted.span, rank=INFERRED)
    _scripts(document, package)
    for attribute, key in (("author", "author"), ("author", "authors"), ("maintainer", "maintainers")):
        for person in package.at(key).items():
            name = person if person.text else person.at("name")
            add_people(document, attribute, name.text, name.span)
    for command, target in package.at("bin").entries():
        document.add("command", command, target.span)
    if package.at("bin").text:  # A lone path is installed under the package's name.
        document.add("command", package.at("name").text.rpartition("/")[2], package.at("name").span)
    for key, attribute in _DEPENDENCIES.items():
        for dependency, wanted in package.at(key).entries():
            optional = package.at("peerDependenciesMeta", dependency, "optional").data is True
            kind = "optional-dependency" if optional and key == "peerDependencies" else attribute
            if key != "peerDependencies" or not package.at("dependencies", dependency).text:
                _dependency(document, kind, dependency, wanted)
    _bundled_framework(document, package)


def _bundled_framework(document: Document, package: Node) -> None:
    """Add the framework that an application lists for development, since its build takes it in."""
    if package.at("exports").data or package.at("peerDependencies").data:
        return  # A library needs one for its samples and tests.
    for name, plugins in _BUNDLED_WITH.items():
        entry = package.at("devDependencies", name)
        is_bundled = entry.text and not _dependency_names(package).isdisjoint(plugins)
        if is_bundled and (technology := technology_named(name)):
            wanted = entry.text if re.match(r"[<>=~^ ]*+\d", entry.text) else ""
            document.add("framework", f"{technology.name} {wanted}", entry.span, rank=INFERRED)


@extractor("pnpm_workspace", files=["pnpm-workspace.yaml"])
def read_workspace(document: Document) -> None:
    """Check the file whose catalogs the packages cite."""
    parse_yaml(document.text)


def _dependency(document: Document, attribute: str, name: str, entry: Node) -> None:
    """Add a dependency under its real name, with the version that a pnpm catalog gives it."""
    if name.startswith(("//", "#", "_")):  # No package is named so; JSON has no other way to comment.
        return
    wanted, also = entry.text, []
    if wanted.startswith("catalog:") and (workspace := document.nearest("pnpm-workspace.yaml")):
        root, catalog = parse_yaml(workspace.text), wanted.removeprefix("catalog:") or "default"
        listed = root.at("catalogs", catalog, name)
        listed = listed if listed.text or catalog != "default" else root.at("catalog", name)
        wanted, also = listed.text, [workspace.quote(listed.span)]
    if alias := re.fullmatch(r"(?:npm|jsr):(@?[^@]++)@?(.*)", wanted):
        name, wanted = alias.groups()
    add_dependency(document, attribute, name, wanted, entry.span, also)


def _scripts(document: Document, package: Node) -> None:
    """Offer the scripts, as the project's own package manager runs them."""
    if not package.at("scripts").data:
        return
    tool, packages = _package_manager(document), _installed(document, package)
    for name, script in package.at("scripts").entries():
        runner = "npm run" if tool == "npm" and name not in ("start", "test") else tool
        runner = f"{tool} run" if f"{tool} {name}" in _BUILT_IN else runner
        # `publish` is a hook of npm's own command, and the other text is what `npm init` leaves.
        if name != "publish" and script.text and "no test specified" not in script.text:
            does = _followed(package, script.text)
            if task_kind(name)[0] == "test" and all(map(_NO_TEST.match, script.text.split("&&"))):
                continue
            dead = bool(packages) and is_dead(does, packages)
            unfit = dead or _is_unfit(document, package, name, does)
            add_task(document, runner, name, does, script.span, script.text, doubtful=unfit)
            port = re.search(r"(?:--port[ =]|(?<!\S)-p |\bPORT=)(\d++)(?![:\d])", script.text)
            if port and task_kind(name)[0] == "run" and not starts_tests(does):
                add_port(document, port[1], f"{runner} {name}", script.span, INFERRED, doubtful=dead)


def _is_unfit(document: Document, package: Node, name: str, script: str) -> bool:
    """Whether a script needs what the checkout lacks, or starts only one of the project's parts."""
    kind = task_kind(name)[0]
    if name == "start" and any(package.at("scripts", other).text for other in _FOR_DEVELOPMENT):
        return not _DEV_SERVER.search(script)  # It is for a server that has been built and set up.
    if package.at("scripts", f"electron:{name}").text:  # Then this one sees only to the renderer.
        return True
    if kind == "run" and (_SERVES_A_BUILD.match(script) or _ONLY_THE_CLIENT.match(script)):
        return True
    if kind == "build":
        return "migrat" in script  # It needs a database, and changes it.
    return kind in ("run", "test") and lacks_files(document, re.sub(r"^cross-env ", "", script))


def _manifests(document: Document) -> list[tuple[str, Document]]:
    """This package.json and those above it, each with the way up to its folder."""
    paths = (path for path in document.upward("package.json") if path != "package.json")
    above = ((path.removesuffix("package.json"), document.beside(path)) for path in paths)
    return [("", document), *((way, other) for way, other in above if other)]


def _package_manager(document: Document) -> str:
    """The one that the nearest folder names or has a lock file of. There, npm's is most often a stray."""
    signs = [
        (len(path) - len(lock), 2 if tool == "npm" else 1, tool)
        for lock, tool in _LOCKS.items()
        for path in document.upward(lock)
    ]
    for way, manifest in _manifests(document):
        if named := _NAMED_MANAGER.search(manifest.text):
            signs.append((len(way), 0, named[1].replace("bun", "bun run")))
    return min(signs)[2] if signs else _tool_in_use(document)


def _installed(document: Document, package: Node) -> set[str]:
    """The packages that this one and those above it depend on. Empty if that cannot be told."""
    if package.at("workspaces").data or document.has("lerna.json"):
        return set()  # Its members' programs are hoisted to it.
    try:
        above = [_parents_dependencies(manifest.text) for _, manifest in _manifests(document)[1:]]
    except ValueError:  # That file reports its own error.
        return set()
    return set(_dependency_names(package)).union(*above)


def _dependency_names(package: Node) -> frozenset[str]:
    return frozenset(name for key in _DEPENDENCIES for name, _ in package.at(key).entries())


@lru_cache(maxsize=8)  # Every member of a workspace asks about the same parents.
def _parents_dependencies(text: str) -> frozenset[str]:
    return _dependency_names(parse_json(text))


def _followed(package: Node, script: str) -> str:
    """What a script runs, if it is only another name for a second one."""
    alias = re.fullmatch(r"(?:npm|pnpm|yarn|bun)(?: run)? ([\w:-]++)", script)
    return (package.at("scripts", alias[1]).text if alias else "") or script


def _tool_in_use(document: Document) -> str:
    """Without a lock file, the package manager that the top package.json's scripts or Lerna call."""
    paths = [*document.upward("package.json")[-1:], *document.upward("lerna.json")]
    texts = " ".join(other.text for other in filter(None, map(document.beside, paths)))
    found = re.search(r'(?:": *+"|&& )(yarn|pnpm)[ "]', texts)
    return found[1] if found else "npm"


def _identity(document: Document, package: Node) -> None:
    """Add the description, version, licence and homepage. Those of a helper to another manifest give way."""
    name = package.at("name").text.rpartition("/")[2].lower()
    folder = (document.folder.rpartition("/")[2] or document.project_name).lower()
    helper = name != folder and any(map(document.beside, _OTHER_MANIFESTS))
    first = len(document.findings)
    add_node(document, "description", package.at("description"))
    if not (helper and name.startswith(f"{folder}-")):  # The version of `shop-assets` is not the shop's.
        add_node(document, "version", package.at("version"))
    for entry in (*package.at("license").items(), *package.at("licenses").items()):
        licence = entry if entry.text else entry.at("type")
        add_license(document, licence.text, licence.span)
    if helper:
        document.findings[first:] = [replace(f, rank=INCIDENTAL) for f in document.findings[first:]]
    add_node(document, "homepage", package.at("homepage"))


def _language(document: Document, package: Node) -> None:
    tools = {
        name: node for key in ("dependencies", "devDependencies") for name, node in package.at(key).entries()
    }
    if not (package.at("name").text or tools):
        return  # A stub that only points an import at a file.
    beside_another = any(name in document.upward(name) for name in _OTHER_MANIFESTS)
    is_a_server = any(package.at("dependencies", name).text for name in _SERVERS)
    if beside_another and not (is_a_server or package.at("bin").data or package.at("exports").data):
        return
    scripts = " ".join(
        script.text
        for name, script in package.at("scripts").entries()
        if not re.search("test|check|lint|types", name)
    )
    # Many JavaScript projects install the compiler only to check their type declarations.
    settings = document.beside("tsconfig.json")
    compiles = settings and not re.search(r'(?m)^[^/\n]*"(?:checkJs|allowJs)"\s*+:\s*+true', settings.text)
    only_checks = not (settings or document.stands_alone) and document.finds("jsconfig.json")
    is_used = compiles or "ts-loader" in tools or not scripts or _COMPILES.search(scripts)
    if "typescript" in tools and is_used and not only_checks:
        document.add("language", "TypeScript", tools["typescript"].span)
        return
    if compiles:  # A workspace's member, whose compiler is installed at the top.
        using = (node for _, node in package.at("scripts").entries() if _COMPILES.search(node.text))
        document.add("language", "TypeScript", next(using, package.at("types")).span)
        return
    # A package.json with nothing to run or import only holds tools for a project in another language.
    for key in ("main", "module", "type", "bin", "exports", "dependencies"):
        if (node := package.at(key)).data:
            document.add(
                "language", "JavaScript", node.span if node.text else document.narrowed(node.span, key)
            )
            return
