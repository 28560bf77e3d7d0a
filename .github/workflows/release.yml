# A tag such as v0.2.0 makes a draft release, with one archive for each system.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  archive:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v6
      - name: Check that the tag names this version
        run: grep -qx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - name: Install a C compiler for musl
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -qq -y musl-tools
          {
            echo "CC_${TARGET//-/_}=musl-gcc"
            # On Arm, GCC would call helpers for atomics that need glibc.
            echo "CFLAGS_aarch64_unknown_linux_musl=-mno-outline-atomics"
          } >>"$GITHUB_ENV"
      - name: Build
        run: |
          rustup toolchain install stable --profile minimal --target "$TARGET"
          cargo +stable build --release --locked --target "$TARGET"
      - name: Check that it is static
        if: runner.os == 'Linux'
        run: |
          readelf --program-headers --dynamic "target/$TARGET/release/git-rebase-safe" >headers
          grep -q LOAD headers
          if grep -E 'INTERP|NEEDED' headers; then exit 1; fi
      - name: Run the demo
        if: matrix.target != 'x86_64-apple-darwin'
        run: PATH="$PWD/target/$TARGET/release:$PATH" bash docs/demo.sh
      - name: Pack
        run: |
          name=git-rebase-safe-$GITHUB_REF_NAME-$TARGET
          mkdir dist "$name"
          cp -R man completions docs README.md CHANGELOG.md LICENSE-* "$name"
          if [[ $TARGET == *windows* ]]; then
            cp "target/$TARGET/release/git-rebase-safe.exe" "$name"
            7z a "dist/$name.zip" "$name"
          else
            cp "target/$TARGET/release/git-rebase-safe" "$name"
            tar -czf "dist/$name.tar.gz" "$name"
          fi
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: dist/*

  publish:
    needs: archive
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum git-rebase-safe-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes git-rebase-safe-* SHA256SUMS
