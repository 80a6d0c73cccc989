name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  suite:
    name: Node ${{ matrix.node }}, real EventStoreDB
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        node: [20, 22, 24]
    env:
      # Each test that needs an event log starts a container of this image, not the stand-in.
      EVENTSTORE_IMAGE: eventstore/eventstore:24.10.14
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/cache@v4
        with:
          path: ~/.cache/almanac
          key: programs-${{ hashFiles('tests/stack/programs.ts', 'tests/stack/kafka-install.ts') }}
      - run: docker pull "$EVENTSTORE_IMAGE"
      # The full-disk test mounts a small disk in a namespace of its own.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: bash .ci/run

  compose:
    name: The demo in Docker Compose
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - run: docker compose up --build --wait --wait-timeout 400
      - name: Sign in
        run: >
          curl --fail-with-body --silent --output /dev/null
          --json '{"username": "admin", "password": "admin123"}'
          http://localhost:3000/api/auth/login
      - if: failure()
        run: docker compose logs --tail 200
