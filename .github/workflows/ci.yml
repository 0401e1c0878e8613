# What has really been run: only Linux with Python 3.11, through .ci/run. This file has not been run on GitHub,
# and the tests have never been run on macOS or Windows, so those jobs report without blocking a merge.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    container: python:3.11-bookworm # Debian packages Chromium, which the browser tests need.
    steps:
      - uses: actions/checkout@v4
      - run: .ci/run

  untested:
    name: ${{ matrix.os }} (not yet verified)
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    continue-on-error: true
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false # The fixtures are compared byte for byte.
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python -m pip install -c constraints.txt -e '.[dev,documents]'
      # Without CI=true, the browser tests are skipped where Chromium is missing.
      - run: CI=false python -m pytest -q -n auto -m 'not semantic'
