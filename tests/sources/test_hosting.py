import pytest

from vault_tool.sources.extractors import extract


@pytest.mark.parametrize(
    ("name", "text", "value", "quote"),
    [
        (
            "netlify.toml",
            "# Ours\n[[redirects]]\n",
            "netlify deploy --prod — Netlify, netlify.toml",
            "redirects",
        ),
        ("vercel.json", '{"$schema": "x",\n "routes": []}', "vercel --prod — Vercel, vercel.json", "routes"),
        ("fly.toml", 'app = "tea"\n', "fly deploy — Fly.io, fly.toml", "app"),
        (
            "wrangler.toml",
            'name = "tea"\npages_build_output_dir = "dist"\n',
            "wrangler pages deploy — Cloudflare, wrangler.toml",
            "name",
        ),
    ],
)
def test_a_hosts_file_gives_its_command(name, text, value, quote):
    reading = extract("hosting", text, f"code/tea/{name}")
    assert [(f.attribute, f.value, f.quote) for f in reading.findings] == [("deploy", value, quote)]


def test_a_file_of_comments_gives_nothing():
    assert not extract("hosting", '# app = "tea"\n', "code/tea/fly.toml").findings


def test_the_command_reaches_the_page(site):
    site.source("tea/go.mod", "module tea\n")
    site.source("tea/fly.toml", 'app = "tea"\n')
    site.up("--yes")
    assert site.facts("tea", "deploy") == {"fly deploy — Fly.io, fly.toml": "active"}
