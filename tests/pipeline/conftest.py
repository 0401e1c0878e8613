import pytest
from checkouts import PAGE, README


@pytest.fixture
def shown(site):
    """Scan a project, and return the things of one attribute on its main page and on its details page."""

    def scan(files, attribute):
        # Enough facts for a details page.
        bulk = {"README.md": README, "requirements-dev.txt": "".join(f"pot{n}\n" for n in range(7))}
        for name, text in (bulk | files).items():
            site.source(f"shop/{name}", text)
        site.up("--yes")
        facts = [fact for fact in site.ok("facts", "shop")["facts"] if fact["attribute"] == attribute]
        things = [(fact["page"] == PAGE, fact["value"].partition(" — ")[0]) for fact in facts]
        return [thing for main, thing in things if main], [thing for main, thing in things if not main]

    return scan
