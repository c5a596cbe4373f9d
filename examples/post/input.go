package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/provider/connect"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

// recognised is the -format that leaves one file of several to be recognised.
const recognised = "auto"

func formatUsage() string {
	families, presets := verdict.FormatNames()
	return "the `name` of FILE's format, with which an empty FILE is a clean run: " + strings.Join(families, ", ") +
		"; or an errorformat preset: " + strings.Join(presets, ", ") + ". Give it once, or once for each FILE (default: " + recognised + ")"
}

func appendTo(list *[]string) func(string) error {
	return func(value string) error {
		*list = append(*list, value)
		return nil
	}
}

// numbered matches an address without a scheme, and a short one such as owner/repo#7.
var numbered = regexp.MustCompile(`(^|[/#!])\d+($|[^\w.-])`)

// isURL tells the pull request from the first FILE, which a crashed linter may not
// have written. Where one is expected, it may be short.
func isURL(operand string, expected bool) bool {
	_, err := os.Stat(operand)
	return strings.Contains(operand, "://") || expected && err != nil && !filepath.IsAbs(operand) && numbered.MatchString(operand)
}

// readVerdict reads every FILE, and makes one review of them.
func readVerdict(p process, f *flags) (*verdict.Verdict, error) {
	if len(f.formats) > 1 && len(f.formats) != len(f.files) {
		return nil, badInput(fmt.Errorf("got -format %d times for %d files; give it once, or once for each", len(f.formats), len(f.files)))
	}
	var verdicts []*verdict.Verdict
	for i, name := range f.files {
		if slices.Contains(f.files[:i], name) {
			return nil, badInput(fmt.Errorf("the file %s is given twice", name))
		}
		v, err := readFile(p, name, f.readingOptions(i))
		if err != nil && len(f.files) > 1 {
			err = fmt.Errorf("%s: %w", name, err)
		}
		if err != nil {
			return nil, err
		}
		v.Source = filepath.Base(name)
		if len(f.files) > 1 {
			nameAfterFile(v, name)
		}
		verdicts = append(verdicts, v)
	}
	return verdict.Combine(verdicts...)
}

// nameAfterFile credits gofmt.diff's findings to gofmt, as its format names no tool.
// The verdict stays unnamed, so the file's name is never taken for a bot's.
func nameAfterFile(v *verdict.Verdict, file string) {
	stem, _, hasExtension := strings.Cut(filepath.Base(file), ".")
	if v.Tool != "" || !hasExtension {
		return
	}
	if v.Failure != "" {
		v.Failure = stem + ": " + v.Failure
	}
	for i := range v.Findings {
		v.Findings[i].Tool = cmp.Or(v.Findings[i].Tool, stem)
	}
}

// readingOptions returns the options for the FILE with this index.
func (f *flags) readingOptions(index int) []verdict.Option {
	format := ""
	if len(f.formats) > 0 {
		format = f.formats[min(index, len(f.formats)-1)]
	}
	if format == recognised {
		return nil
	}
	return []verdict.Option{verdict.WithFormat(verdict.Format(format)), verdict.WithErrorformat(f.patterns...)}
}

func readFile(p process, name string, opts []verdict.Option) (*verdict.Verdict, error) {
	in := p.stdin
	if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return nil, badInput(err)
		}
		defer file.Close()
		in = file
	}
	var text strings.Builder
	v, err := verdict.Read(io.TeeReader(in, &text), opts...)
	switch review.ReasonOf(err) {
	case review.ReasonFailed:
		return nil, badInput(err)
	case review.ReasonMalformed, review.ReasonIncomplete:
		// The error may quote too little of a key for the key to be recognised.
		if masked := connect.Redactor(p.getenv)(text.String()); masked != text.String() {
			_, complaint := verdict.Parse([]byte(masked), opts...)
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
