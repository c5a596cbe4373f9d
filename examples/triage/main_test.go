package main

import (
	"bufio"
	"fmt"
	"io"
	"log"
	"os"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/connect"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/github/githubtest"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

// TestMain lets the test binary stand in for an editor.
func TestMain(m *testing.M) {
	if len(os.Args) != 3 || os.Args[1] != "editor" {
		m.Run()
		return
	}
	text, err := os.ReadFile(os.Args[2])
	if err == nil {
		err = os.WriteFile(os.Args[2], append(text, "\nA second paragraph.\n"...), 0o600)
	}
	if err != nil {
		log.Fatal(err)
	}
}

const (
	three = `
findings:
  - {path: a.go, line: 2, body: The lock is never released.}
  - {path: a.go, line: 3, body: Name this constant.}
  - {path: a.go, line: 4, body: Errors get dropped here.}
`
	approval = "{decision: approve, summary: Looks right., findings: []}"
	blocker  = "{decision: approve, findings: [{path: a.go, line: 2, severity: critical, body: This deadlocks.}]}"
)

type scene struct {
	*testing.T
	server *githubtest.Server
	pr     *fakeforge.PR
	head   string
	editor []string
	out    strings.Builder
}

func newScene(t *testing.T) *scene {
	s := &scene{T: t, server: githubtest.New()}
	s.pr = s.server.OpenPR(fakeforge.NewPR{Head: fakeforge.Files{"a.go": "package a\nvar x = lock()\nvar y = 7\nvar _ = f()\n"}})
	s.head = s.pr.Head()
	return s
}

func (s *scene) try(input string, answers io.Reader) error {
	s.Helper()
	target, err := connect.Open(s.pr.Ref().String(), nil, connect.WithToken(fakeforge.FullToken), connect.WithHTTPClient(s.server.Client()))
	if err != nil {
		s.Fatal(err)
	}
	v, err := verdict.Parse([]byte(input))
	if err != nil {
		s.Fatal(err)
	}
	s.out.Reset()
	t := &terminal{in: bufio.NewReader(answers), out: &s.out, editor: s.editor}
	return run(s.Context(), t, target, v, review.WithHead(s.head), review.WithBotName(""))
}

func (s *scene) answer(input string, answers ...string) {
	s.Helper()
	if err := s.try(input, lines(answers...)); err != nil {
		s.Fatalf("%v\n%s", err, &s.out)
	}
}

func (s *scene) wantIn(got fmt.Stringer, want map[string]bool) {
	s.Helper()
	for text, there := range want {
		if strings.Contains(got.String(), text) != there {
			s.Errorf("want %q to be there: %t, in:\n%s", text, there, got)
		}
	}
}

func (s *scene) wantApproved(want bool) {
	s.Helper()
	if got := s.pr.VoteOf(fakeforge.Bot).Event == provider.EventApprove; got != want {
		s.Errorf("approved is %t, want %t:\n%s", got, want, &s.out)
	}
}

func lines(answers ...string) io.Reader {
	return strings.NewReader(strings.Join(append(answers[:len(answers):len(answers)], ""), "\n"))
}

func TestAcceptsRejectsAndEdits(t *testing.T) {
	s := newScene(t)
	s.answer(three, "accept", "", "what?", "R", "e", "", "e", "Return the error of f.", "a", "y", "y", "y", "y")
	s.wantIn(s.pr, map[string]bool{"never released": true, "Name this": false, "get dropped": false, "Return the error of f.": true})
	s.wantIn(&s.out, map[string]bool{"2 inline, 1 withheld": true})
}

func TestEditsInTheEditor(t *testing.T) {
	s := newScene(t)
	s.editor = []string{os.Args[0], "editor"}
	s.answer(three, "e", "a", "r", "r", "y", "y", "y")
	s.wantIn(s.pr, map[string]bool{"never released": true, "A second paragraph.": true})
}

func TestABrokenEditorCostsNoWork(t *testing.T) {
	s := newScene(t)
	s.editor = []string{"no-such-editor"}
	s.answer(three, "e", "a", "r", "r", "y", "y", "y")
	s.wantIn(&s.out, map[string]bool{"the editor failed": true})
	s.wantIn(s.pr, map[string]bool{"never released": true})
}

func TestADeclinedStepIsStruck(t *testing.T) {
	s := newScene(t)
	s.answer(three, "a", "a", "a", "y", "n", "y", "y", "y")
	s.wantIn(s.pr, map[string]bool{"never released": true, "Name this": false, "get dropped": true})
	s.wantIn(&s.out, map[string]bool{"Withheld: 1 finding": true})
}

func TestStoppingAtAnyQuestionPostsNothing(t *testing.T) {
	answers := []string{"a", "r", "a", "y", "y", "y", "y"}
	stops := [][]string{{"e"}, {"a", "r", "a", "y", "y", "y", "no"}}
	for n := range answers {
		stops = append(stops, answers[:n], append(append(answers[:n:n], "q"), answers[n:]...))
	}
	for _, stop := range stops {
		s := newScene(t)
		s.answer(three, stop...)
		s.wantIn(&s.out, map[string]bool{"Nothing was posted.": true})
		if writes := s.server.Writes(); len(writes) > 0 {
			t.Errorf("after %q: %v", stop, writes)
		}
	}
}

func TestApprovesOnlyAfterAYes(t *testing.T) {
	for answer, want := range map[string]bool{"yes": true, "no": false} {
		s := newScene(t)
		s.answer(approval, "y", answer, "y")
		s.wantIn(&s.out, map[string]bool{"Approve the pull request?": true})
		s.wantIn(s.pr, map[string]bool{"Looks right.": true})
		s.wantApproved(want)
	}
}

func TestRejectingABlockerOffersNoApproval(t *testing.T) {
	s := newScene(t)
	s.answer(blocker, "r", "y", "y", "y")
	s.wantIn(&s.out, map[string]bool{"Approve the pull request?": false, "1 withheld": true})
	s.wantApproved(false)
}

// meanwhile is an empty stretch of input, during which something happens.
type meanwhile func()

func (m meanwhile) Read([]byte) (int, error) { m(); return 0, io.EOF }

func TestABlockerResolvedDuringTheWalkBringsNoApproval(t *testing.T) {
	s := newScene(t)
	s.answer(blocker, "a", "y", "y", "y")
	resolve := meanwhile(func() { s.pr.Resolve(fakeforge.Author, s.pr.Threads()[0].ID) })
	if err := s.try(approval, io.MultiReader(resolve, lines("y", "y"))); err != nil {
		t.Fatal(err)
	}
	s.wantIn(s.pr, map[string]bool{"Looks right.": true})
	s.wantApproved(false)
}

func TestAsksNothingAboutAStaleOrPostedVerdict(t *testing.T) {
	s := newScene(t)
	s.answer(three, "a", "a", "a", "y", "y", "y", "y", "y")
	s.answer(three)
	s.wantIn(&s.out, map[string]bool{"nothing to post": true, "?": false})

	s.pr.Push(fakeforge.Edit{Write: fakeforge.Files{"b.go": "package a\n"}})
	if err := s.try(three, lines()); review.ReasonOf(err) != review.ReasonStale || s.out.Len() > 0 {
		t.Errorf("got %v after %q, want a refusal and no question", err, &s.out)
	}
}

func TestAsksOnlyAboutNewFindingsInScope(t *testing.T) {
	s := newScene(t)
	result := func(path, text, extra string) string {
		return fmt.Sprintf(`{"message": {"text": %q}, %s "locations": [{"physicalLocation": {"artifactLocation": {"uri": %q}, "region": {"startLine": 2}}}]}`, text, extra, path)
	}
	results := []string{
		result("a.go", "Set aside.", `"suppressions": [{"kind": "inSource"}],`),
		result("legacy.go", "An old fault.", ""),
		result("a.go", "The lock is never released.", ""),
		result("a.go", "Name this better.", ""),
	}
	sarif := func(results []string) string {
		return `{"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "lint"}}, "results": [` + strings.Join(results, ",") + `]}]}`
	}
	s.answer(sarif(results[:3]), "a", "y", "y", "y")
	s.answer(sarif(results), "a", "y", "y", "y")
	s.wantIn(&s.out, map[string]bool{"Name this better.\nPost this": true, "1 inline": true, "An old fault.": false})
}

func TestAFindingCannotDrawOnTheTerminal(t *testing.T) {
	s := newScene(t)
	s.answer(`{"findings": [{"body": "Harmless.\u001b[2J\r"}]}`, "a")
	s.wantIn(&s.out, map[string]bool{"Harmless.": true, "\x1b": false, "\r": false})
}
