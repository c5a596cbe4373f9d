name: review
on: pull_request

permissions:
  contents: read # write, to resolve threads too
  pull-requests: write
  # statuses: write, for -status

# One run at a time for each pull request.
concurrency:
  group: review-${{ github.event.pull_request.number }}

jobs:
  review:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: ./lint.sh > findings.sarif || [ $? -eq 1 ]
      - run: go tool post -complete -fail-on high findings.sarif
        env:
          GITHUB_TOKEN: ${{ github.token }}
