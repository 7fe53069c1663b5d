name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - name: Install what dev.py would ask about
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          grep -oP '= "\K[^"]+' resources/qt-libraries.toml |
            xargs sudo apt-get install -y -qq --no-install-recommends bubblewrap pgbouncer fonts-dejavu-core fonts-wqy-microhei
          # Ubuntu keeps user namespaces from bubblewrap unless it is told otherwise.
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: python dev.py test -ra

  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install what dev.py would ask about
        run: |
          sudo apt-get update -qq
          grep -oP '= "\K[^"]+' resources/qt-libraries.toml | xargs sudo apt-get install -y -qq --no-install-recommends fonts-dejavu-core
      - run: python dev.py check
      - run: python dev.py platforms
