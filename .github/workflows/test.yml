# The suite on each system. `.ci/run` does more, and only on Linux.
name: test

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  suite:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    # The tests start git many thousands of times, which is slow on Windows.
    timeout-minutes: 180
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
      - name: Build
        run: |
          rustup toolchain install stable --profile minimal
          cargo +stable test --locked --no-run
      - name: Run the demo
        run: PATH="$PWD/target/debug:$PATH" bash docs/demo.sh
      - name: Run the suite
        run: |
          git version
          cargo +stable test --locked --no-fail-fast
