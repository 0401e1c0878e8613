"""What the path of a folder within a project says about it."""

import re

# A folder that serves the project's development, and is no part of what it ships.
SUPPORTING = re.compile(
    r"(?:^|/)(?:docs?|documentation|website|manual|scripts?|hack|contrib|assets|translations|i18n|locales"
    r"|styles?|static|tooling|packaging|cloudflare|playground|storybook|cypress|playwright"
    r"|(?:[^/]*[._-])?(?:tests?|e2e|specs?|acceptance|harness|sandbox|examples?|samples?|demos?|benchmarks?)"
    r"|[^/]*(?-i:Tests)|[^/]*[._-]docs?|bin|tools|themes?)(?:/|$)",
    re.IGNORECASE,
)
# Where a web project keeps its copies of other people's libraries.
BUNDLED = re.compile(r"(?:^|/)(?:static|public|assets|wwwroot|webapp)/(?:[^/]+/)*(?:plugins?|libs?|vendors)/")
