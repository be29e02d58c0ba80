name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test-and-build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal --component rustfmt,clippy
      - run: rustup override set 1.95
      - name: Test, with a software adapter, a virtual display and Golly
        if: runner.os == 'Linux'
        run: scripts/test
      - name: Test what needs none of those
        if: runner.os != 'Linux'
        run: cargo test --locked
      - run: cargo build --locked --release
      - uses: actions/upload-artifact@v4
        with:
          name: herschel-${{ runner.os }}
          path: |
            target/release/herschel
            target/release/herschel.exe
