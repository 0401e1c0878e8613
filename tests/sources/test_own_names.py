"""A README's commands are the project's whatever its folder is called."""

import pytest


@pytest.mark.parametrize(
    "naming",
    ["# teapot", "`git clone https://example.org/me/teapot.git`", "`docker build -t me/teapot:dev .`"],
)
def test_its_image_is_known_in_a_folder_of_another_name(site, naming):
    commands = "docker run --name teapot-db postgres\ndocker run me/teapot"
    site.source("work/README.md", f"{naming}\n\nBrews tea for the office.\n\n```sh\n{commands}\n```\n")
    site.up("--yes")
    runs = [fact["value"] for fact in site.ok("facts")["facts"] if fact["attribute"] == "run"]
    assert [run.split(" — ")[0] for run in runs] == ["docker run me/teapot"]
