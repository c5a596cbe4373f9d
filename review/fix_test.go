package review_test

import (
	"testing"

	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/suggest"
	"github.com/reviewpost/reviewpost/verdict"
)

func TestSuggestionsGiveTheIntendedBytes(t *testing.T) {
	inserting := func(side verdict.Insert, f finding) finding { f.Insert = side; return f }
	quoting := func(quote string, f finding) finding { f.Quote = quote; return f }
	editing := func(line, from, to int, unit verdict.Unit, text string) finding {
		f := at(line, "Fix.")
		f.Edits = []verdict.Edit{{Start: verdict.Position{Line: line, Column: from}, End: verdict.Position{Line: line, Column: to}, Unit: unit, Text: text}}
		return f
	}
	for name, c := range map[string]struct {
		before string
		fix    finding
		after  string
	}{
		"emoji":         {"a\nsay(\"hi 🙂\");\nb\n", fixing(0, 2, "Fix.", "say();"), "a\nsay();\nb\n"},
		"CRLF":          {"a\r\nb\r\nc\r\n", fixing(0, 2, "Fix.", "B"), "a\r\nB\r\nc\r\n"},
		"last line":     {"a\nb", fixing(0, 2, "Fix.", "B\n"), "a\nB"},
		"deletion":      {"a\nb\nc\n", fixing(0, 2, "Fix.", ""), "a\nc\n"},
		"several lines": {"a\nb\nc\nd\ne\nf\n", fixing(2, 5, "Fix.", "X\nY"), "a\nX\nY\nf\n"},
		"insertion":     {"open()\nread()\n", inserting(verdict.After, fixing(0, 1, "Fix.", "defer f.Close()")), "open()\ndefer f.Close()\nread()\n"},
		"at the top":    {"a\nb\n", inserting(verdict.Before, fixing(0, 1, "Fix.", "top")), "top\na\nb\n"},
		"fences":        {"a\nb\n", fixing(0, 1, "Fix.", "```\nx\n```\n````\ny\n````"), "```\nx\n```\n````\ny\n````\nb\n"},
		"indentation":   {"def f():\n        return 0\n", fixing(0, 2, "Fix.", "return total"), "def f():\n        return total\n"},
		"own tab":       {"f() {\n    g()\n}\n", fixing(0, 2, "Fix.", "\th()"), "f() {\n\th()\n}\n"},
		"annotation":    {"a\nb\n", fixing(0, 1, "Fix.", "@Override // #1"), "@Override // #1\nb\n"},
		"moved quote":   {"a\nb\nc\n", quoting("c", fixing(0, 1, "Fix.", "C")), "a\nb\nC\n"},
		"columns":       {"x = \"🎉\"; var y\n", editing(1, 11, 14, verdict.UTF16, "let"), "x = \"🎉\"; let y\n"},
	} {
		t.Run(name, func(t *testing.T) {
			onEveryForge(t, func(s *scene) {
				s.open(files{}, files{"a.go": c.before})
				row := s.post(s.verdict(c.fix)).Findings[0]
				if s.caps().Suggestions == suggest.None {
					equal(s, "demotion", row.Demotion, suggest.Unsupported)
					s.holds(s.body("Fix."), "Suggested ")
					s.lacks(s.body("Fix."), "`suggestion")
					return
				}
				equal(s, "demotion", row.Demotion, "")
				equal(s, "reindented", row.Reindented, name == "indentation")
				_, err := s.pr.ApplySuggestion(s.thread("Fix.").ID)
				s.must(err)
				equal(s, "file", s.file("a.go"), c.after)
			})
		})
	}
}

func TestAFixThatIsNotExactIsPlainCode(t *testing.T) {
	fragment := fixing(0, 13, "Fragment.", "14")
	fragment.Quote = "13"
	far := at(10, "Far.")
	far.Edits = []verdict.Edit{{Start: verdict.Position{Line: 40, Column: 1}, End: verdict.Position{Line: 40, Column: 8}, Unit: verdict.Bytes, Text: "mended"}}
	for _, c := range []struct {
		fix  finding
		want suggest.Demotion
	}{
		{fixing(0, 10, "Same.", "changed(10)"), suggest.NoChange},
		{fixing(0, 10, "Command.", "/close"), suggest.BotCommand},
		{fixing(10, 13, "Elided.", "first()\n// ... rest of the code ...\n"), suggest.Elided},
		{fixing(0, 10, "Garbled.", "don\u00e2\u20ac\u2122t()"), suggest.Garbled},
		{fixing(0, 10, "Bidi.", "a(\u202e)"), suggest.BidiControl},
		{fixing(0, 90, "Outside.", "x()"), suggest.RangeNarrowed},
		{fragment, suggest.Inexact},
		{far, suggest.RangeNarrowed},
	} {
		on(t, everyforge.GitHub, func(s *scene) {
			equal(s, c.fix.Body, s.post(s.verdict(c.fix)).Findings[0].Demotion, c.want)
			s.holds(s.body(c.fix.Body), "Suggested change")
			s.lacks(s.body(c.fix.Body), "`suggestion", "\n/close")
		})
	}
}

func TestOfOverlappingFixesOnlyTheMostSevereIsOneClick(t *testing.T) {
	on(t, everyforge.GitHub, func(s *scene) {
		res := s.post(s.verdict(fixing(10, 12, "Rename these.", "a()"), rated(verdict.High, fixing(12, 13, "A lock is missing.", "b()"))))
		equal(s, "first", res.Findings[0].Demotion, suggest.Overlaps)
		equal(s, "second", res.Findings[1].Suggestion, true)
	})
}
