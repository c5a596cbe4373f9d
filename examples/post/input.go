package main

import (
	"cmp"
	"context"
	"io"
	"os"
	"strings"

	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

func readVerdict(ctx context.Context, p process, f *flags) (*verdict.Verdict, error) {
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
		return nil, cmp.Or(complaintWithoutToken(ctx, p, f, text.String()), err)
	}
	return v, err
}

// complaintWithoutToken parses text again if it holds the token, which the first
// error may have quoted.
func complaintWithoutToken(ctx context.Context, p process, f *flags, text string) (complaint error) {
	if target, err := openTarget(p, f); err == nil {
		if session, err := target.Provider.Open(ctx, target.Ref); err == nil && session.Redact(text) != text {
			_, complaint = verdict.Parse([]byte(session.Redact(text)))
		}
	}
	return complaint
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
