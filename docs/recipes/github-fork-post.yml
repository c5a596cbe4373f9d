# Has a token that can write, and runs only the default branch's code.
name: post
on:
  workflow_run:
    workflows: [analyse]
    types: [completed]

permissions:
  actions: read
  contents: read
  pull-requests: write

concurrency:
  group: post-${{ github.event.workflow_run.head_repository.id }}-${{ github.event.workflow_run.head_branch }}

jobs:
  post:
    if: github.event.workflow_run.conclusion == 'success'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/download-artifact@v5
        with:
          name: findings
          path: ${{ runner.temp }}/untrusted
          run-id: ${{ github.event.workflow_run.id }}
          github-token: ${{ github.token }}
      # The event names no pull request for a fork, so look for the open ones from the branch.
      # After a newer push none has this head, and that push has a run of its own.
      - run: |
          urls=$(gh api -X GET "repos/$GITHUB_REPOSITORY/pulls" -f head="$SOURCE" \
            --jq '.[] | select(.head.sha == env.HEAD_SHA) | .html_url')
          for url in $urls; do
            go tool post -name lint -head "$HEAD_SHA" "$url" "$RUNNER_TEMP/untrusted/findings.sarif"
          done
        env:
          GITHUB_TOKEN: ${{ github.token }}
          HEAD_SHA: ${{ github.event.workflow_run.head_sha }}
          SOURCE: ${{ github.event.workflow_run.head_repository.owner.login }}:${{ github.event.workflow_run.head_branch }}
