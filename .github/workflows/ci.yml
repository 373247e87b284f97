name: CI

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    # New vulnerabilities are found in code that hasn't changed.
    - cron: "17 5 * * 1"

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
          cache-dependency-path: |
            go.sum
            internal/tools/*.sum
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: scripts/test

  safe-to-publish:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
          # The commits themselves, and not the trial merge that GitHub makes of them.
          ref: ${{ github.event.pull_request.head.sha }}
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
          cache-dependency-path: |
            go.sum
            internal/tools/release.sum
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: scripts/check-release
      - run: scripts/check-vulns
      - run: npm audit
        working-directory: webui
