name: ci
on:
  push:
    branches: [main]
  pull_request:
  workflow_call:
permissions:
  contents: read
jobs:
  test-and-lint:
    runs-on: ubuntu-latest
    container:
      image: debian:12
      # The tests trace processes, and start Wine without randomised addresses.
      options: --cap-add SYS_PTRACE --security-opt seccomp=unconfined --shm-size 1g
    timeout-minutes: 90
    steps:
      - run: apt-get update -qq && apt-get install -y -qq git ca-certificates
      - uses: actions/checkout@v5
      - uses: ./.github/actions/prepare
      - run: .ci/run
