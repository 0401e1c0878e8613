SECURITY = """import jwt

ALGORITHM = "HS256"
LIFETIME_HOURS = 24


def sign(claims, key):
    return jwt.encode(claims, key, algorithm=ALGORITHM)


def hash_with_salt(text):
    return bcrypt.hashpw(text, bcrypt.gensalt(rounds=12))
"""

ARTICLE = """## Tokens

Tokens are signed with `HS256`.[^1]

A session expires after 24 hours.[^2]

## Hashing

- Hashes use `bcrypt`, with 12 rounds.[^3]

[^1]: code/orders/app/security.py:3
[^2]: code/orders/app/security.py:4
[^3]: code/orders/app/security.py:11-12
"""


def statuses(site, page="Auth"):
    return [citation["status"] for citation in site.ok("facts", page)["citations"]]


def change(site, old, new):
    site.source("orders/app/security.py", SECURITY.replace(old, new))


def label(site, query):
    return next(hit["label"] for hit in site.ok("search", query)["hits"] if hit["path"] == site.page)


def review(site, page="Auth"):
    site.ok("review", page)
    site.tick(next(item for item in site.items() if "Have you read" in item["summary"]))
    site.up()
