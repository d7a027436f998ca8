name: Prepare
description: Lets git read the checkout, and restores the compiler's and the linter's caches.
runs:
  using: composite
  steps:
    - shell: bash
      run: git config --global --add safe.directory "$PWD"
    - uses: actions/cache@v4
      with:
        path: |
          ~/.cache/ccache
          ~/.cache/cudoctor-dev
        key: ${{ github.job }}-${{ github.run_id }}
        restore-keys: ${{ github.job }}-
