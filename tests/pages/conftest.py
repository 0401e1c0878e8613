import pytest


@pytest.fixture
def page(site):
    """Runs a confirmed page command that must succeed."""
    return lambda *args: site.ok("page", *args, "--yes")


@pytest.fixture
def refused(site):
    """Runs a command that must fail and change nothing, and returns what it said."""

    def run(code, *args):
        before, result = site.state(), site.run(*args, "--yes")
        assert result.code == code, result.err + result.out
        assert site.state() == before
        return result.err

    return run


@pytest.fixture
def disputed(orders):
    orders.source("orders/compose.yaml", "services:\n  db:\n    image: mysql:8\n")
    orders.up("--yes")
    assert set(orders.facts("orders", "database").values()) == {"disputed"}
    return orders
