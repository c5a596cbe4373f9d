package review_test

import (
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

const unchecked = "The error is not checked."

// withLines returns a file of 60 distinct lines, with some replaced.
func withLines(replaced map[int]string) string {
	lines := strings.SplitAfter(numbered(60), "\n")
	for n, text := range replaced {
		lines[n-1] = text + "\n"
	}
	return strings.Join(lines, "")
}

func TestTheSameMistakeElsewhereIsANewFinding(t *testing.T) {
	for name, around := range map[string]map[int]string{
		"other neighbours":     {},
		"the same lines below": {11: "}", 12: "", 41: "}", 42: ""},
	} {
		for _, format := range []verdict.Format{verdict.Native, verdict.SARIF} {
			t.Run(name+"/"+string(format), func(t *testing.T) {
				on(t, everyforge.GitHub, func(s *scene) {
					post := func(line int) *review.Result {
						v := s.verdict(at(line, unchecked))
						v.Format = format
						return s.post(v, complete)
					}
					around[10], around[40] = "f.Close()", "other()"
					s.open(files{}, files{"a.go": withLines(around)})
					post(10)
					s.pr.Resolve(fakeforge.Author, s.thread(unchecked).ID)

					around[10], around[40] = "_ = f.Close()", "f.Close()"
					s.push("a.go", withLines(around))
					s.expect(post(40), "inline")

					around[25], around[40] = "f.Close()", "_ = f.Close()"
					s.push("a.go", withLines(around))
					res := post(25)
					s.expect(res, "inline")
					equal(s, "retired", res.Retired, 1)
				})
			})
		}
	}
}

func TestCodeThatMovesKeepsItsThread(t *testing.T) {
	const block = "f := open()\nf.Close()\ndone()\nreturn\n"
	for name, moved := range map[string]struct {
		file string
		line int
	}{
		"alone":           {"f := open()\ndone()\nreturn\n" + numbered(30) + "f.Close()\n", 34},
		"into a function": {"helper()\n" + numbered(30) + "func helper() {\n" + block, 34},
		"into a block":    {"if ok {\n\tf.Close()\n}\n" + numbered(30), 2},
	} {
		t.Run(name, func(t *testing.T) {
			on(t, everyforge.GitHub, func(s *scene) {
				s.open(files{}, files{"a.go": block + numbered(30)})
				s.post(s.verdict(at(2, unchecked)))
				s.push("a.go", moved.file)
				s.expect(s.post(s.verdict(at(moved.line, unchecked)), complete), "duplicate:has_thread")
			})
		})
	}
}

func TestAPartialRunDoesNotTakeOneTwinForAnother(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		twins := withLines(map[int]string{10: "f.Close()", 40: "f.Close()"})
		s.open(files{"other.go": twins}, files{"a.go": twins, "other.go": twins})
		s.post(s.verdict(at(10, unchecked), elsewhere(10, unchecked)))
		s.push("a.go", "shifted()\n"+twins)
		s.expect(s.post(s.verdict(at(41, unchecked), elsewhere(40, unchecked))), "inline", "summary")
		s.holds(s.summary(), "4 open findings", "other.go:10", "other.go:40")
	})
}

func TestAFindingOffTheHunksDoesNotHideALaterOne(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.post(s.verdict(at(70, unchecked)))
		s.push("a.go", numbered(100, 10, 11, 12, 13, 40, 41))
		s.expect(s.post(s.verdict(at(41, unchecked))), "inline")
		equal(s, "times shown", s.shown(unchecked), 2)
	})
}

func TestAnEntryWhoseLineLeavesTheDiffIsListedOnce(t *testing.T) {
	on(t, everyforge.Gitea, func(s *scene) {
		s.post(s.verdict(at(42, leak)), review.WithMaxThreads(0))
		s.push("a.go", "shifted()\n"+numbered(100, 10))
		s.expect(s.post(s.verdict(at(43, leak))), "duplicate:in_summary")
		s.shownOnce(leak)
	})
}

func TestFindingsThatShareAKeyAreNotCopies(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		first, second := at(11, "Shadows the name declared on line 3."), at(11, "Shadows the name declared on line 5.")
		s.expect(s.post(s.verdict(first, second)), "inline", "inline")
		s.shownOnce(first.Body, second.Body)
	})
}

func TestOneMessageTwiceOnALineKeepsBothEdits(t *testing.T) {
	on(t, everyforge.GitHub, func(s *scene) {
		placeholder := func(column int) finding {
			f := at(1, "`foo` is a placeholder.")
			f.Edits = []verdict.Edit{{Start: verdict.Position{Line: 1, Column: column}, End: verdict.Position{Line: 1, Column: column + 3}, Unit: verdict.Bytes, Text: "the"}}
			return f
		}
		s.open(files{}, files{"a.go": "// foo one and foo other\n"})
		s.expect(s.post(s.verdict(placeholder(4), placeholder(16), placeholder(4))), "inline", "merged", "merged")
		_, err := s.pr.ApplySuggestion(s.thread("placeholder").ID)
		s.must(err)
		equal(s, "the file", s.file("a.go"), "// the one and the other\n")
	})
}

func TestATwinIsNotFixedByAChangeBesideTheOther(t *testing.T) {
	on(t, everyforge.GitHub, func(s *scene) {
		lines := map[int]string{10: "f.Close()", 40: "f.Close()"}
		s.open(files{}, files{"a.go": withLines(lines)})
		s.post(s.verdict(at(10, unchecked)))
		lines[39], lines[41] = "above()", "below()"
		s.push("a.go", withLines(lines))
		equal(s, "retired", s.post(s.verdict(), complete).Retired, 0)
	})
}

func TestARewordedBlockerIsNotHiddenByAResolvedThread(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.post(s.verdict(at(11, leak)))
		s.pr.Resolve(fakeforge.Author, s.thread(leak).ID)
		res := s.post(s.deciding(verdict.Approve, rated(verdict.High, at(11, leakToo))), approval)
		s.expect(res, "summary:reworded")
		equal(s, "the event's reason", res.EventReason, review.ReasonBlocker)
		s.holds(s.summary(), leakToo, "1 open finding, 1 blocking")
	})
}

func TestPeopleEditAndDeleteOurComments(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		v := s.verdict(at(11, leak), at(40, overflow), elsewhere(1, unchecked))
		s.post(v)
		edited := s.thread(leak).Comments[0]
		s.pr.EditComment(edited.ID, "See the design note.\n\n"+edited.Body)
		s.pr.DeleteComment(s.thread(overflow).ID)
		s.pr.DeleteComment(s.thread(unchecked).ID)

		s.expect(s.post(v), "duplicate", "inline", "summary")
		s.shownOnce(leak, overflow, unchecked, "See the design note.")
	})
}

func TestAVerdictInAnotherFormatFindsItsThreads(t *testing.T) {
	on(t, everyforge.GitHub, func(s *scene) {
		s.post(s.verdict(at(11, leak)))
		s.shift(2)
		v := s.verdict(at(13, leak))
		v.Format = verdict.SARIF
		s.expect(s.post(v, complete), "duplicate:has_thread")
	})
}

func TestARewordingIsRecognisedInAnyLayout(t *testing.T) {
	layout := review.WithTemplates(`{{define "comment"}}Our friendly robot noticed something.

{{.Body}}

**Consequence:** {{.Impact}}

**Remedy:** {{.Advice}}{{end}}`)
	for name, mention := range map[string]string{"shown as it is": "", "defused": " See @ada."} {
		t.Run(name, func(t *testing.T) {
			on(t, everyforge.GitHub, func(s *scene) {
				first := at(11, leak+mention)
				first.Impact = "Long-running servers hit their limit within a week, and then refuse all customers."
				first.Advice = "Add a deferred call straight after checking the error, as the other loaders do."
				s.post(s.verdict(first), layout)
				s.expect(s.post(s.verdict(at(11, leakToo)), layout), "duplicate:reworded")
			})
		})
	}
}
