# Fails when the latest release of a harness leaves its recordings. docs/development.md says what to
# do then.
name: Recordings

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  verify:
    strategy:
      fail-fast: false
      matrix:
        harness: [claude-code, codex, gemini-cli, opencode, opencode-2, copilot-cli, pi]
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Prepare the sandbox, which sees only the programs under /usr
        run: |
          sudo apt-get update
          sudo apt-get install --yes bubblewrap
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: rustup default stable && rustup update stable
      - run: tests/recorder/recorder.py verify --release latest "fixtures/worlds/$HARNESS"
        env:
          HARNESS: ${{ matrix.harness }}
