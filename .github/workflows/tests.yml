name: Tests

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  tests:
    name: ${{ matrix.os }}, Python ${{ matrix.python }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.14"]
    defaults:
      run:
        shell: bash
    env:
      SCRIPTS: ${{ matrix.os == 'windows-latest' && '.venv/Scripts' || '.venv/bin' }}
    steps:
      - uses: actions/checkout@v5
        with:
          # The tests install earlier releases from the history, and play against them.
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Install the second client, whose tests are otherwise skipped
        working-directory: protocol/js-client
        run: npm install --no-audit --no-fund
      - name: Run the README's tests
        run: |
          python -m venv .venv
          "$SCRIPTS/pip" install -q -e ".[test]"
          "$SCRIPTS/pytest" -q -n auto --dist worksteal
