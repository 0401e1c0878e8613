"""qmd, the tool that the benchmarks compare with."""

import argparse
import os
import shutil

_ABSENT = """{missing} is not found. qmd needs Node 22 on PATH. Install it with

    npm install --prefix FOLDER --ignore-scripts @tobilu/qmd@2.8.3

and pass FOLDER/node_modules/.bin/qmd as --qmd, or to make as QMD=."""


def find_qmd(program: str) -> str:
    found = shutil.which(program)
    if not found or not shutil.which("node"):
        raise argparse.ArgumentTypeError(_ABSENT.format(missing="node" if found else program))
    return os.path.abspath(found)
