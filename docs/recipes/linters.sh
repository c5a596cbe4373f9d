#!/bin/sh
# Three linters make one review, and the commit status reviewpost/lint.
set -eu
out=$(mktemp -d)

# report FILE COMMAND... keeps the output of a command that finished: with 0, or
# with 1 and something to say. For a missing file, post fails the status.
report() {
	file=$out/$1
	shift
	"$@" >"$file" || { [ $? -eq 1 ] && [ -s "$file" ]; } || rm "$file"
}

go tool post -name lint -pending

report ruff.sarif ruff check --output-format sarif
report golangci.json golangci-lint run --output.json.path stdout --show-stats=false \
	--max-same-issues 0 --max-issues-per-linter 0
# gofmt may exit with 1 after a file that it cannot parse, so post must see its errors.
report gofmt.diff sh -c 'gofmt -d . 2>&1'

go tool post -name lint -status -fail-on medium -complete -format sarif -format golangci -format diff \
	"$out/ruff.sarif" "$out/golangci.json" "$out/gofmt.diff"
