"""Reads the settings of hosting services, which say where a project is deployed."""

import re

from vault_tool.model.purposes import with_purpose
from vault_tool.sources.document import Document
from vault_tool.sources.extractors.operating import INFERRED
from vault_tool.sources.registry import extractor

# For each file: the host, and the command that deploys with it.
_HOSTS = {
    "netlify.toml": ("Netlify", "netlify deploy --prod"),
    "vercel.json": ("Vercel", "vercel --prod"),
    "fly.toml": ("Fly.io", "fly deploy"),
    "wrangler.toml": ("Cloudflare", "wrangler deploy"),
}
# It is a form to fill in, or serves the manual.
_NOT_READY = re.compile(
    r"""(?i)replace.?me|-demo\b|change.?me|your[-_]|(?:base|publish) = ["'](?:\./)?(?:docs?|website)\b"""
)
_FIRST_KEY = re.compile(r"""^[ \t{\[]*+"?([A-Za-z][\w.-]*+)""", re.MULTILINE)


@extractor(
    "hosting",
    files=["netlify.toml", "vercel.json", "fly.toml", "wrangler.toml"],
    implies=[
        "netlify deploy --prod",
        "vercel --prod",
        "fly deploy",
        "wrangler deploy",
        "wrangler pages deploy",
    ],
)
def read(document: Document) -> None:
    """Offer the host's own command for deploying."""
    host, command = _HOSTS[document.name]
    if re.search(r"^pages_build_output_dir\b", document.text, re.MULTILINE):
        command = "wrangler pages deploy"
    if found := _FIRST_KEY.search(document.text):  # Only a key is quoted: a value may be a secret.
        value, doubtful = with_purpose(command, f"{host}, {document.name}"), _NOT_READY.search(document.text)
        document.add("deploy", value, found.span(1), rank=INFERRED, doubtful=bool(doubtful))
