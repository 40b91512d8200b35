name: App

on:
  push:
    branches: [main]
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: Linux, runner: ubuntu-24.04 }
          - { system: Windows, runner: windows-latest }
          - { system: macOS, runner: macos-latest }
    name: ${{ matrix.system }}
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - if: matrix.system == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y xvfb
      - if: matrix.system == 'Windows'
        run: choco install nsis --no-progress -y
      - run: python resources/setup/run.py build
      - name: Try it on Linux
        if: matrix.system == 'Linux'
        run: xvfb-run python tests/smoke.py dist/TreeStep/TreeStep
      - name: Try it on macOS
        if: matrix.system == 'macOS'
        run: python tests/smoke.py dist/TreeStep.app/Contents/MacOS/TreeStep
      - name: Install, try, upgrade and uninstall it on Windows
        if: matrix.system == 'Windows'
        run: python tests/smoke.py dist/TreeStep-*-setup.exe
      - uses: actions/upload-artifact@v7
        with:
          name: TreeStep-${{ matrix.system }}
          path: dist/TreeStep-*
          if-no-files-found: error

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" TreeStep-* --title "TreeStep $GITHUB_REF_NAME" --notes "See CHANGELOG.md."
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
