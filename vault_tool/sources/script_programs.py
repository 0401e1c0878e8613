"""Tells which programs a package.json script starts, and whether its packages install them."""

import re
from collections.abc import Collection, Iterator

_TEST_RUNNERS = ("jest", "vitest", "mocha", "karma", "ava", "jasmine")
# For each program, the packages besides its namesake that install it. Any other may be the system's.
_INSTALLED_BY = {
    "jest": "jest-cli jest-expo react-scripts @vue/cli-plugin-unit-jest",
    "vitest": "vite-plus",
    "mocha": "@vue/cli-plugin-unit-mocha",
    "karma": "karma-cli",
    "ng": "@angular/cli",
    "nest": "@nestjs/cli",
    "vue-cli-service": "@vue/cli-service",
    "craco": "@craco/craco",
    "playwright": "@playwright/test playwright-core",
    "webpack": "webpack-cli laravel-mix react-scripts @rails/webpacker @vue/cli-service",
    "vite": "vitest vite-plus vitepress nuxt astro @sveltejs/kit",
    "nuxt": "nuxi nuxt3 nuxt-edge nuxt-nightly",
    "gulp": "gulp-cli",
    "grunt": "grunt-cli",
    "parcel": "parcel-bundler",
}
_INSTALLED_BY |= dict.fromkeys(("ava", "jasmine", "cypress", "next", "react-scripts", "astro", "tsup"), "")
_PROGRAM = re.compile(r"\s*+(?:(?:cross-env|env|\w++=\S*+)\s++)*+(?:(npx)\s++)?(\S++)(?:\s++(\S++))?")


def _steps(script: str) -> Iterator[re.Match[str]]:
    """The commands of a script, up to one that leaves its folder or installs something."""
    for step in filter(None, map(_PROGRAM.match, re.split(r"&&|;", script))):
        if step[2] in ("cd", "pushd") or step[3] in ("install", "i", "add"):
            return
        yield step


def starts_tests(script: str) -> bool:
    """Whether a script ends by starting a test runner. One that tests first may go on to serve."""
    last = _PROGRAM.match(re.split(r"&&|;", script)[-1])
    return last is not None and (
        last[2] in _TEST_RUNNERS or (last[2], last[3]) in (("playwright", "test"), ("cypress", "run"))
    )


def is_dead(script: str, packages: Collection[str]) -> bool:
    """Whether a script starts a well-known tool that none of the packages installs. `npx` fetches its own."""
    tools = (step[2] for step in _steps(script) if not step[1] and step[2] in _INSTALLED_BY)
    return any(all(name not in packages for name in (tool, *_INSTALLED_BY[tool].split())) for tool in tools)
