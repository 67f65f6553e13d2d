name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          # The program needs the glibc that it was built with, so Linux builds use an old one.
          - { system: ubuntu-latest, container: quay.io/pypa/manylinux_2_28_x86_64 }
          - { system: ubuntu-24.04-arm, container: quay.io/pypa/manylinux_2_28_aarch64 }
          - { system: macos-latest }
          - { system: windows-latest }
    runs-on: ${{ matrix.system }}
    container: ${{ matrix.container }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - if: matrix.container
        run: |
          curl --proto =https -sSf https://sh.rustup.rs | sh -s -- -y --profile minimal
          printf '%s\n' "$HOME/.cargo/bin" /opt/python/cp312-cp312/bin >> "$GITHUB_PATH"
      - if: ${{ !matrix.container }}
        uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup default stable && rustup update stable
      - run: python packaging/build.py
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: dist/

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum toolscore-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes toolscore-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
