# A tag such as v1.2.3 builds the packages of all three systems and drafts a release with them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    env:
      # So that the program starts on a Windows without the Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -Ctarget-feature=+crt-static
      # Ubuntu's default, zstd, cannot be read by Debian 11.
      DPKG_DEB_COMPRESSOR_TYPE: xz
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal --no-self-update && rustup default stable
      - name: Match the tag with the version
        if: github.ref_type == 'tag'
        run: grep -qxF "version = \"${GITHUB_REF_NAME#v}\"" <(sed '/^$/q' Cargo.toml)
      - if: runner.os != 'Linux'
        run: bash packaging/build
      - if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Build for an older C library than the runner's
        if: runner.os == 'Linux'
        run: |
          bash packaging/linux/glibc link "$RUNNER_TEMP/glibc" bash packaging/build --no-window
          bash packaging/linux/glibc check target/dist/clscope
          bash packaging/linux/glibc link "$RUNNER_TEMP/glibc" bash packaging/build
          bash packaging/linux/glibc check target/dist/clscope
      - name: Run the program
        run: target/dist/clscope compare ref:3090 ref:7900
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: target/packages/*
          if-no-files-found: error

  try-on-linux:
    needs: package
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: ubuntu-24.04
          path: packages
      - run: bash .ci/install
      - run: sudo bash packaging/check installed packages
      - run: bash packaging/check node packages

  draft:
    if: github.ref_type == 'tag'
    needs: try-on-linux
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum clscope* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes clscope* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
