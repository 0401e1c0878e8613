"""Files that ship with the package."""

from pathlib import Path


def bundled(name: str) -> Path:
    """A top-level folder of the project, which a wheel carries inside the package."""
    package = Path(__file__).parents[1]
    return package / "bundled" / name if (package / "bundled" / name).is_dir() else package.parent / name
