name: CI

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 3 * * 0"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    # A change gets the usual checks. The weekly run, or one started by hand, also gets every ignored test.
    env:
      IS_LONG: ${{ github.event_name == 'schedule' || github.event_name == 'workflow_dispatch' }}
    timeout-minutes: ${{ (github.event_name == 'schedule' || github.event_name == 'workflow_dispatch') && 360 || 45 }}
    steps:
      - uses: actions/checkout@v4
      # A fixed toolchain, so that a new clippy lint cannot fail an unrelated change.
      - run: rustup toolchain install 1.95.0 --profile minimal --component clippy,rustfmt && rustup default 1.95.0
      - uses: Swatinem/rust-cache@v2
      # Each compiled simulation is stored under a hash of its sources and tools, so an old cache is never wrong.
      - uses: actions/cache@v4
        with:
          path: ~/.cache/sandgate
          key: simulations-${{ github.sha }}
          restore-keys: simulations-
      - run: .ci/run
      - if: env.IS_LONG == 'true'
        run: make test-long
