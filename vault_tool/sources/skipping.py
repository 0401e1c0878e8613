"""Folders whose files say nothing about the project that holds them."""

import os
import re

_FOREIGN = frozenset({"node_modules", "bower_components", "site-packages", "__pycache__", "__MACOSX"})
_SIDE = re.compile(
    r"_*(?:vendor(?:ed)?|third[-_]?party|3rdparty|external|extern|deps|pods"
    r"|build|dist|target|out|coverage|htmlcov|tmp|temp|debian"
    r"|(?:[\w-]*[-_])?(?:tests?|fixtures?|examples?|samples?|benchmarks?)|test[-_]?data|test[-_]\w+|testing|e2e"
    r"|mocks|snapshots|benches|bench|fuzz|demos?|playgrounds?|templates?|archetype-resources|示例)_*"
)
# Whatever stands directly in one of these is a member of the monorepo, even if it is called `build`.
_WORKSPACES = frozenset({"packages", "apps", "crates", "services", "modules", "libs"})


def is_foreign(name: str) -> bool:
    """Installed or generated, wherever it stands."""
    return name in _FOREIGN or name.endswith((".egg-info", ".dist-info"))


def is_side_folder(path: str) -> bool:
    """Vendored code, build output, tests or examples inside a project."""
    above, name = os.path.split(path)
    if not _SIDE.fullmatch(name.lower()) or os.path.basename(above) in _WORKSPACES:
        return False
    # A repository is a project whatever its name; a submodule has a file here, and stays out.
    return not os.path.isdir(os.path.join(path, ".git"))
