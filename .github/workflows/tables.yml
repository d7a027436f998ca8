name: tables
on:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:
permissions:
  contents: write
  pull-requests: write
jobs:
  regenerate:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 90
    steps:
      - run: apt-get update -qq && apt-get install -y -qq git ca-certificates
      - uses: actions/checkout@v5
      - uses: ./.github/actions/prepare
      - run: apt-get install -y -qq gh python3-packaging
      - run: ./dev build
      - run: python3 tools/releases.py https://pypi.org/simple build/release/cudoctor
      - run: ./dev golden
      - name: Open a pull request
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          git diff --quiet && exit 0
          branch=tables-$GITHUB_RUN_ID
          git switch -c "$branch"
          git -c user.name="github-actions[bot]" \
            -c user.email="41898282+github-actions[bot]@users.noreply.github.com" \
            commit -am "Renew the table of releases"
          git push origin "$branch"
          gh pr create --fill --head "$branch"
