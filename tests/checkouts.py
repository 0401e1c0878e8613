"""Small projects, as the texts of their files by path."""

import json

PAGE = "facts/projects/shop.md"
README = "# shop\n\nA shop that sells loose tea.\n\n"
GO = {"go.mod": "module shop\n\ngo 1.22\n", "main.go": "package main\n"}
PYTHON = {"pyproject.toml": '[project]\nname = "shop"\nrequires-python = ">=3.12"\n'}
DOCKERFILE = {"Dockerfile": "FROM debian\nCOPY . .\nCMD ./shop\n"}
WEB = '<Project Sdk="Microsoft.NET.Sdk.Web"></Project>'
LAUNCH = json.dumps({"profiles": {"a": {"applicationUrl": "http://localhost:5080"}}})
POM = "<project><groupId>tea</groupId><artifactId>shop</artifactId>{}</project>"
BOOT = "<build><plugins><plugin><artifactId>spring-boot-maven-plugin</artifactId></plugin></plugins></build>"
FULL_README = {"README.md": README + " ".join(f"{a}{b}word" for a in "abcdefgh" for b in "abcdefgh")}
WORKFLOW = "name: CI\non: push\njobs:\n  job:\n    steps:\n      - run: {}\n"


def guide(*commands, heading="Development"):
    return {"README.md": f"{README}## {heading}\n\n```sh\n" + "\n".join(commands) + "\n```\n"}


def package(folder="", **fields):
    return {f"{folder}package.json": json.dumps({"name": "shop", **fields}, indent=1)}


def compose(*settings, start="build: ."):
    lines = "".join(f"    {line}\n" for line in (start, "ports: ['8080:80']", *settings))
    return DOCKERFILE | {"compose.yaml": f"services:\n  shop:\n{lines}"}


def make(recipe):
    return {"Makefile": f"{recipe}\n"}


def code(suffix, folder="src"):
    return {f"{folder}/{name}.{suffix}": "" for name in "abcde"}


def says(text):
    return {"README.md": f"{README}{text}\n"}


TEMPLATE = {".env.example": "TEA_API_KEY=\n"} | code("py") | code("py", "lib")
REMOTE = {".git/config": '[remote "origin"]\n\turl = https://git.test/ann/shop.git\n'}
