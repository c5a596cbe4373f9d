package review_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/internal/corpus"
	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

// TestRandomLivesKeepThePromises plays pull requests at random. The oracle knows
// each problem by identity, and looks only at the result and at what people see.
func TestRandomLivesKeepThePromises(t *testing.T) {
	const runs = 8
	livesPerForge := 2
	if corpus.Exhaustive() {
		livesPerForge = 6
	}
	for n, f := range everyforge.All {
		for seed := n * livesPerForge; seed < (n+1)*livesPerForge; seed++ {
			t.Run(fmt.Sprintf("%s/%d", f.Name, seed), func(t *testing.T) {
				on(t, f, func(s *scene) {
					l := newLife(s, uint64(seed))
					for range runs {
						l.review()
						l.peopleAct()
						l.authorPushes()
					}
				})
			})
		}
	}
}

// A problem is a mistake on one line. Several may share their code and message.
type problem struct {
	code, message string
	severity      verdict.Severity
	fixed         bool

	// What the oracle expects of the pull request.
	thread                    int64
	listed, retired, resolved bool
}

func (p *problem) blocks() bool { return p.severity == verdict.High }

func (p *problem) stands() bool { return p.listed || p.thread != 0 && !p.retired && !p.resolved }

// A sourceLine has a text of its own, which its problem hides until it is fixed.
type sourceLine struct {
	text    string
	problem *problem
}

type life struct {
	*scene
	random     *rand.Rand
	linter     bool
	resolves   bool
	maxThreads int

	path    string
	lines   []sourceLine
	made    int
	replies int
}

func newLife(s *scene, seed uint64) *life {
	l := &life{scene: s, random: rand.New(rand.NewPCG(seed, 1)), path: "a.go", linter: seed%2 == 0, maxThreads: []int{2, 4, 30}[seed%3]}
	for range 120 {
		l.lines = append(l.lines, l.newLine())
	}
	for range 3 {
		l.addProblem()
	}
	base := l.content()
	for range 5 {
		l.addProblem()
	}
	s.open(files{l.path: base}, files{l.path: l.content()})
	l.resolves = s.caps().Resolve
	return l
}

func (l *life) newLine() sourceLine {
	l.made++
	return sourceLine{text: fmt.Sprintf("step%d()", l.made)}
}

// addProblem keeps problems apart, as a swap of two equal neighbours has no right answer.
func (l *life) addProblem() {
	at := 3 + l.random.IntN(len(l.lines)-6)
	if slices.ContainsFunc(l.lines[at-3:at+3], func(line sourceLine) bool { return line.problem != nil }) {
		return
	}
	line := l.newLine()
	line.problem = &problem{code: "f.Close()", message: "Unchecked error.", severity: verdict.Medium}
	if l.random.IntN(2) == 0 {
		line.problem = &problem{
			code: fmt.Sprintf("use(v%d)", l.made), message: fmt.Sprintf("`v%d` may be nil.", l.made),
			severity: []verdict.Severity{verdict.Low, verdict.Medium, verdict.High}[l.random.IntN(3)],
		}
	}
	l.lines = slices.Insert(l.lines, at, line)
}

func (l *life) content() string {
	var b strings.Builder
	for _, line := range l.lines {
		if p := line.problem; p != nil && !p.fixed {
			line.text = p.code
		}
		b.WriteString(line.text + "\n")
	}
	return b.String()
}

func (l *life) problems() (all []*problem) {
	for _, line := range l.lines {
		if line.problem != nil {
			all = append(all, line.problem)
		}
	}
	return all
}

func (l *life) authorPushes() {
	var edit fakeforge.Edit
	for range l.random.IntN(5) {
		at, all := l.random.IntN(len(l.lines)), l.problems()
		switch l.random.IntN(9) {
		case 0, 1:
			l.lines = slices.Insert(l.lines, at, l.newLine(), l.newLine())
		case 2:
			l.lines[at].text = l.newLine().text
		case 3, 4:
			l.addProblem()
		case 5, 6, 7:
			p := all[l.random.IntN(len(all))]
			p.fixed = !p.fixed
		case 8:
			if l.path == "a.go" {
				edit.Delete, l.path = []string{l.path}, "renamed.go"
			}
		}
	}
	if l.file(l.path) == l.content() {
		return
	}
	edit.Write = files{l.path: l.content()}
	if l.random.IntN(4) == 0 {
		l.pr.ForcePush(edit)
	} else {
		l.pr.Push(edit)
	}
}

func (l *life) peopleAct() {
	for _, p := range l.problems() {
		switch roll := l.random.IntN(10); {
		case p.thread == 0:
		case roll == 0:
			l.pr.Reply(fakeforge.Author, p.thread, "A person's reply.")
			l.replies++
		case roll == 1 && p.stands():
			p.resolved = l.pr.Resolve(fakeforge.Author, p.thread)
		}
	}
}

// review posts a complete verdict, or one that overlooks some problems.
func (l *life) review() {
	whole := l.random.IntN(2) == 0
	v := l.deciding(verdict.Approve)
	if l.linter {
		v.Format = verdict.SARIF
	}
	var reported []*problem
	for i, line := range l.lines {
		if p := line.problem; p != nil && !p.fixed && (whole || l.random.IntN(3) > 0) {
			reported = append(reported, p)
			v.Findings = append(v.Findings, finding{Path: l.path, Line: i + 1, Body: p.message, Severity: p.severity})
		}
	}
	opts := []review.Option{approval, review.WithScope(review.ScopeAll), review.WithMaxThreads(l.maxThreads)}
	if whole {
		opts = append(opts, complete)
	}
	before := len(l.threads(true))
	res := l.post(v, opts...)

	fresh := l.threads(true)[before:]
	equal(l.scene, "new threads", len(fresh), res.Count(review.Inline, review.OnFile))
	for i, p := range reported {
		l.checkRow(p, res.Findings[i], fresh)
	}
	for _, p := range l.problems() {
		if whole && p.fixed {
			p.retired, p.listed = p.retired || p.thread != 0 && !p.resolved, false
		}
	}
	l.checkCap(reported, res)
	l.checkPullRequest(reported)
}

func (l *life) checkRow(p *problem, row review.FindingResult, fresh []fakeforge.Thread) {
	what := fmt.Sprintf("%s:%d (%s)", row.Path, row.Line, row.Reason)
	switch {
	case p.thread != 0:
		equal(l.scene, "the outcome of "+what, row.Outcome, review.Duplicate)
		equal(l.scene, row.URL+" is the thread of "+what, strings.Contains(row.URL, strconv.FormatInt(p.thread, 10)) || l.forge.Name == everyforge.AzureDevOps.Name, true)
		p.retired = false
	case row.Outcome == review.Inline || row.Outcome == review.OnFile:
		i := slices.IndexFunc(fresh, func(t fakeforge.Thread) bool {
			body := visible(t.Comments[0].Body)
			there := t.Line == row.Line && t.Code == p.code || t.Line == 0 && strings.Contains(body, fmt.Sprintf("line %d as of `%.7s`\n", row.Line, l.pr.Head()))
			return there && t.Path == l.path && strings.Contains(body, p.message)
		})
		equal(l.scene, "a thread shows "+what, i >= 0, true)
		p.thread, p.listed = fresh[i].ID, false
	default:
		want := review.InSummary
		if p.listed {
			want = review.Duplicate
		}
		equal(l.scene, "the outcome of "+what, row.Outcome, want)
		entry := regexp.MustCompile(fmt.Sprintf("`%s:%d`.*%.7s.*\n\n%s", l.path, row.Line, l.pr.Head(), regexp.QuoteMeta(p.message)))
		equal(l.scene, "entries for "+what, len(entry.FindAllString(l.summary(), -1)), 1)
		p.listed = true
	}
}

// checkCap counts, for each finding, the threads that are at least as severe.
func (l *life) checkCap(reported []*problem, res *review.Result) {
	for i, row := range res.Findings {
		ahead := 0
		for _, p := range l.problems() {
			if p.thread != 0 && (p.stands() || slices.Contains(reported, p)) && p.severity.Rank() >= reported[i].severity.Rank() {
				ahead++
			}
		}
		started := row.Outcome == review.Inline || row.Outcome == review.OnFile
		if started && ahead > l.maxThreads || row.Reason == review.ReasonOverCap && ahead < l.maxThreads {
			l.Fatalf("line %d is %s beside %d threads, with a cap of %d\n%s", row.Line, row.Outcome, ahead, l.maxThreads, l.pr)
		}
	}
}

func (l *life) checkPullRequest(reported []*problem) {
	threads := map[int64]fakeforge.Thread{}
	for _, t := range l.threads(true) {
		threads[t.ID] = t
	}
	open, blocking := 0, 0
	for _, p := range l.problems() {
		if p.thread != 0 {
			t := threads[p.thread]
			equal(l.scene, fmt.Sprintf("thread %d is retired", t.ID), strings.Contains(t.Comments[0].Body, "No longer reported"), p.retired)
			equal(l.scene, fmt.Sprintf("thread %d is resolved", t.ID), t.Resolved, p.resolved || p.retired && l.resolves)
		}
		if p.stands() {
			open++
			if p.blocks() {
				blocking++
			}
		}
	}
	equal(l.scene, "replies", l.shown("A person's reply."), l.replies)
	equal(l.scene, "approved", l.vote() == provider.EventApprove, blocking == 0 && !slices.ContainsFunc(reported, (*problem).blocks))

	heading := fmt.Sprintf(": %d open finding", open)
	switch {
	case open == 0:
		equal(l.scene, "open findings", l.shown(" open finding"), l.shown(": no open findings"))
	case blocking > 0:
		l.holds(l.summary(), heading, fmt.Sprintf(", %d blocking", blocking))
	default:
		l.holds(l.summary(), heading)
		l.lacks(l.summary(), " blocking")
	}
}
