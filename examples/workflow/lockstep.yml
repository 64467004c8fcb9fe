# Copy this file to .github/workflows in your game's repository, and set GAME.
# It needs the command in go.mod: go get -tool github.com/lockstep/lockstep/cmd/lockstep
name: Lockstep

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  GAME: ./game # the package that declares the lockstep.Game

jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: go tool lockstep check "$GAME" --format github
