# Runs the fork's code, with a token that cannot write.
name: analyse
on: pull_request

permissions:
  contents: read

jobs:
  analyse:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.pull_request.head.sha }}
      - run: ./lint.sh > findings.sarif || [ $? -eq 1 ]
      - uses: actions/upload-artifact@v4
        with:
          name: findings
          path: findings.sarif
