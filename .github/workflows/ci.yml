name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false

      - name: Install Rust
        run: |
          rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt
          rustup default 1.95

      - name: Install the sandbox
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes bubblewrap
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0

      # This comes first, so that it meets the system's own tools, and runs even if a test fails.
      - run: cargo run --locked -- self-test

      - name: Install the GNU tools that the tests' scripts use
        if: ${{ !cancelled() && runner.os == 'macOS' }}
        run: |
          brew install coreutils findutils gnu-sed grep
          for formula in coreutils findutils gnu-sed grep; do
            echo "$(brew --prefix "$formula")/libexec/gnubin" >> "$GITHUB_PATH"
          done

      - if: ${{ !cancelled() }}
        run: cargo test --locked --no-fail-fast

      - run: cargo fmt --check

      - run: cargo clippy --locked --all-targets -- -D warnings
