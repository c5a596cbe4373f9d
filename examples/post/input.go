package main

import (
	"cmp"
	"io"
	"os"
	"strings"

	"github.com/reviewpost/reviewpost/provider/connect"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

func readVerdict(p process, f *flags) (*verdict.Verdict, error) {
	in := p.stdin
	if f.file != "-" {
		file, err := os.Open(f.file)
		if err != nil {
			return nil, badInput(err)
		}
		defer file.Close()
		in = file
	}
	var text strings.Builder
	v, err := verdict.Read(io.TeeReader(in, &text))
	switch review.ReasonOf(err) {
	case review.ReasonFailed:
		return nil, badInput(err)
	case review.ReasonMalformed, review.ReasonIncomplete:
		// The error may quote too little of a key for the key to be recognised.
		if masked := connect.Redactor(p.getenv)(text.String()); masked != text.String() {
			_, complaint := verdict.Parse([]byte(masked))
			return nil, cmp.Or(complaint, err)
		}
	}
	return v, err
}

func readDiff(name string) ([]byte, error) {
	const limit = 256 << 20
	file, err := os.Open(name)
	if err != nil {
		return nil, badInput(err)
	}
	defer file.Close()
	tooLarge := &review.Error{Reason: review.ReasonLimitExceeded, Message: name + " is over the limit of 256 MiB for a diff"}
	if info, err := file.Stat(); err == nil && info.Size() > limit {
		return nil, tooLarge
	}
	diff, err := io.ReadAll(io.LimitReader(file, limit+1))
	switch {
	case err != nil:
		return nil, badInput(err)
	case len(diff) > limit:
		return nil, tooLarge
	}
	return diff, nil
}
