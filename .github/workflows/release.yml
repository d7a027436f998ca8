name: release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  ci:
    uses: ./.github/workflows/ci.yml
  windows:
    uses: ./.github/workflows/windows.yml
  publish:
    needs: [ci, windows]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          name: packages
          path: packages
      - name: Attach the packages and their checksums
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          version=${GITHUB_REF_NAME#v}
          test -f "packages/cudoctor-$version-windows-x64.zip"
          (cd packages && sha256sum --check SHA256SUMS)
          awk -v title="## $version" '/^## /{inside = $0 == title; next} inside' CHANGELOG.md >notes.md
          test -s notes.md
          gh release create "$GITHUB_REF_NAME" packages/* --verify-tag --notes-file notes.md
