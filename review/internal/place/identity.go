package place

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/review/internal/intake"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/verdict"
)

// identify returns the key by which later runs will know f, and whether the pull
// request added one of its lines.
func identify(f *Finding, wordings map[int]intake.Wording, code *source.Code) (key dedup.Key, added bool) {
	cited, at := f.Finding, f.Place()
	if w, edited := wordings[f.Index]; edited {
		cited.Title, cited.Body = w.Title, w.Body
	}
	if f.Commit != code.Head || !at.HasLines() {
		return dedup.NewKey(&cited, nil), false
	}
	shown := code.HunkLines(at)
	lines, whole := shown.At(at)
	if !whole {
		cited.StartLine = 0
		lines, _ = shown.At(at.LastLine())
	}
	return dedup.NewKey(&cited, shown.Keys()), source.AnyChanged(lines)
}

// tellApart marks the findings that differ only in what a key leaves out, such as
// their tool or a line number in their text. Their threads would pass for copies of each other.
func tellApart(findings []*Finding) {
	type identity struct {
		key  dedup.Key
		at   source.Place
		tool string
	}
	seen := map[identity]bool{}
	for _, f := range findings {
		if !f.Live() {
			continue
		}
		id := identity{f.Key, f.Place().LastLine(), f.Tool}
		if seen[id] {
			f.Variant = source.Fingerprint(string(f.Kind), f.Title, f.Body, f.Quote, strconv.Itoa(f.StartLine))
		}
		if seen[id] = true; f.Tool != "" {
			f.Variant = source.Fingerprint(f.Tool, f.Variant)
		}
	}
}

var number = regexp.MustCompile(`\b\d+(?:[.,]\d+)*`)

// shapeOf hashes the words of a linter's finding without their numbers, as in "too
// many returns (8 > 6)". It returns 0 for a finding that has none, or is a model's.
func shapeOf(f *Finding) uint64 {
	if f.Rule == "" && !f.Linter || !strings.ContainsAny(f.Title+f.Body, "0123456789") {
		return 0
	}
	return dedup.NewKey(&verdict.Finding{Rule: f.Rule, Title: number.ReplaceAllString(f.Title, "#"), Body: number.ReplaceAllString(f.Body, "#")}, nil).Text
}

// contentOf changes when a comment would show f differently, other than by a shift
// of its lines. Like the key, it goes by the words from before triage.
func contentOf(f *Finding, wordings map[int]intake.Wording) string {
	w, edited := wordings[f.Index]
	if !edited {
		w = intake.Wording{Title: f.Title, Body: f.Body}
	}
	parts := append([]string{w.Title, w.Body, f.Impact, f.Advice, f.Labels[verdict.LabelRelated]}, f.Also...)
	if f.Fix != nil {
		parts = append(parts, "fix", f.Fix.Text, strconv.Itoa(f.Fix.Start-f.FirstLine()), strconv.Itoa(f.Fix.End-f.Line))
	} else {
		for _, e := range f.Edits {
			parts = append(parts, e.Text)
		}
	}
	return source.Fingerprint(parts...)[:8]
}
