import pytest
from article_samples import ARTICLE, SECURITY


@pytest.fixture
def auth(site):
    """A vault with the project `orders` and an article, `Auth`, that cites it three times."""
    site.source("orders/pyproject.toml", '[project]\nname = "orders"\n')
    site.source("orders/app/security.py", SECURITY)
    site.up("--yes")
    site.page = site.ok("page", "new", "Auth", "--type", "knowledge", "--body", ARTICLE, "--yes")["path"]
    return site
