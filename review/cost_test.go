package review_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/reviewpost/reviewpost/internal/corpus"
	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/gitea/giteatest"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

// A cost counts as one round trip the requests that overlap.
type cost struct{ requests, roundTrips, writes int }

func (c cost) plus(d cost) cost {
	return cost{c.requests + d.requests, c.roundTrips + d.roundTrips, c.writes + d.writes}
}

// A meter posts findings in ten files, each of which gains 40 lines.
type meter struct {
	*scene

	// shift is how many lines have been pushed in above those.
	shift int

	// model is true for findings that no linter made.
	model bool

	// severities, if any, are given to the findings in turn.
	severities []verdict.Severity
}

const meteredFiles = 10

func meteredPath(n int) string { return fmt.Sprintf("part%d.go", n%meteredFiles) }

// metered opens a pull request that also changes some files which nothing cites.
func metered(s *scene, uncited int) *meter {
	base, head := files{}, files{}
	for n := range meteredFiles {
		base[meteredPath(n)], head[meteredPath(n)] = numbered(300), numbered(300, span(101, 140)...)
	}
	for n := range uncited {
		path := fmt.Sprintf("uncited/file%d.go", n)
		base[path], head[path] = numbered(3), numbered(3, 2)
	}
	s.open(base, head)
	return &meter{scene: s}
}

func (m *meter) pushLinesDown() {
	edit := fakeforge.Edit{Write: files{}}
	for n := range meteredFiles {
		edit.Write[meteredPath(n)] = strings.Repeat(fmt.Sprintf("// note %d\n", m.shift), 3) + m.file(meteredPath(n))
	}
	m.pr.Push(edit)
	m.shift += 3
}

// pushEdit rewrites or, given no text, removes the lines that 20 findings are on.
func (m *meter) pushEdit(text string) {
	edit := fakeforge.Edit{Write: files{}}
	for n := range meteredFiles {
		lines := strings.SplitAfter(m.file(meteredPath(n)), "\n")
		for i := m.shift + 100; i < m.shift+102; i++ {
			if lines[i] = ""; text != "" {
				lines[i] = fmt.Sprintf("%s(%d)\n", text, i)
			}
		}
		edit.Write[meteredPath(n)] = strings.Join(lines, "")
	}
	m.pr.Push(edit)
}

// wantOpen counts the threads on code that are neither resolved nor marked as ended.
func (m *meter) wantOpen(want int) {
	m.Helper()
	var threads, unresolved, unmarked int
	for _, t := range m.pr.Threads() {
		if t.Path == "" {
			continue
		}
		threads++
		if !t.Resolved {
			unresolved++
		}
		if !strings.Contains(t.Comments[0].Body, " as of `") {
			unmarked++
		}
	}
	if threads != 20 || unmarked != want || m.caps().Resolve && unresolved != want {
		m.Errorf("of %d threads %d are unresolved and %d unmarked, want %d of 20", threads, unresolved, unmarked, want)
	}
}

// crowd adds a person's 200 reviews of five comments each.
func (m *meter) crowd() {
	for n := range 200 {
		var threads []fakeforge.Thread
		for i := range 5 {
			at := fakeforge.Position{Path: meteredPath(n), Line: 101 + (n+i)%40}
			threads = append(threads, fakeforge.NewThread(fakeforge.Reviewer, at, "Could this share the helper?"))
		}
		m.pr.Store().AddReview(fakeforge.Review{Author: fakeforge.Reviewer, Event: provider.EventComment, Body: "Some thoughts."}, threads...)
	}
}

// measure gives every request of work one tick of the bubble's clock.
func (m *meter) measure(work func()) cost {
	const tick = 50 * time.Millisecond
	m.server.OnRequest(func(fakeforge.Request) fakeforge.Fault { time.Sleep(tick); return fakeforge.NoFault })
	m.server.ResetRequests()
	start := time.Now()
	work()
	return cost{len(m.server.Requests()), int(time.Since(start).Round(tick) / tick), len(m.server.Writes())}
}

// costOf posts n findings, and checks that each can then be read once.
func (m *meter) costOf(n int, opts ...review.Option) cost {
	m.Helper()
	v, bodies := m.verdict(), make([]string, n)
	if !m.model {
		v.Format = verdict.RDJSON
	}
	for i := range bodies {
		bodies[i] = fmt.Sprintf("rate%d is never used", i)
		v.Findings = append(v.Findings, finding{Path: meteredPath(i), Line: m.shift + 101 + i/meteredFiles, Rule: "unused", Body: bodies[i]})
		if len(m.severities) > 0 {
			v.Findings[i].Severity = m.severities[i%len(m.severities)]
		}
	}

	spent := m.measure(func() {
		_, err := m.try(v, opts...)
		m.must(err)
	})

	var page strings.Builder
	for _, t := range m.pr.Threads() {
		page.WriteString(inFull(t.Comments[0].Body))
	}
	for _, body := range bodies {
		if shown := strings.Count(page.String(), body); shown != 1 {
			m.Fatalf("%q is shown %d times, want once", body, shown)
		}
	}
	return spent
}

// check fails if got is above c in any respect.
func (c cost) check(s *scene, got cost) {
	s.Helper()
	if got.requests > c.requests || got.roundTrips > c.roundTrips || got.writes > c.writes {
		s.Errorf("the cost is %+v, want at most %+v; the last run sent %v", got, c, s.server.Requests())
	}
}

// budgets holds, by forge, the most requests, round trips and writes that
// something may take.
type budgets map[string]cost

// check runs work on each forge that has a budget.
func (b budgets) check(t *testing.T, uncited int, work func(*meter) cost) {
	t.Helper()
	for _, f := range everyforge.All {
		if most, ok := b[f.Name]; ok {
			t.Run(f.Name, func(t *testing.T) {
				on(t, f, func(s *scene) { most.check(s, work(metered(s, uncited))) })
			})
		}
	}
}

func TestCostOfAFirstPost(t *testing.T) {
	budgets{
		"github":      {5, 3, 2},
		"gitea":       {14, 4, 2},
		"bitbucket":   {28, 7, 21},
		"gitlab":      {29, 6, 21},
		"azuredevops": {31, 8, 21},
	}.check(t, 0, func(m *meter) cost { return m.costOf(20) })
}

// Threads wait for the more severe ones, and only for those.
func TestCostOfAFirstPostWithEverySeverity(t *testing.T) {
	budgets{
		"github":      {5, 3, 2},
		"gitea":       {14, 4, 2},
		"bitbucket":   {28, 8, 21},
		"gitlab":      {29, 7, 21},
		"azuredevops": {31, 9, 21},
	}.check(t, 0, func(m *meter) cost {
		m.severities = []verdict.Severity{verdict.Low, verdict.Critical, verdict.High, verdict.Medium}
		spent := m.costOf(20)
		var ranks []int
		for _, t := range m.pr.Threads() {
			var n int
			_, rest, _ := strings.Cut(inFull(t.Comments[0].Body), "rate")
			if _, err := fmt.Sscanf(rest, "%d is never", &n); err == nil {
				ranks = append(ranks, -m.severities[n%4].Rank())
			}
		}
		if len(ranks) != 20 || !slices.IsSorted(ranks) {
			m.Errorf("the threads arrived with the ranks %v", ranks)
		}
		return spent
	})
}

// allFixed is the run after a push has put text in place of all 20 findings' lines.
func allFixed(model bool, text string) func(*meter) cost {
	return func(m *meter) cost {
		m.model = model
		m.costOf(20)
		m.pushEdit(text)
		defer m.wantOpen(0)
		return m.costOf(0, review.WithComplete())
	}
}

func TestCostWhenAllAreFixed(t *testing.T) {
	t.Run("a linter's", func(t *testing.T) {
		budgets{
			"github":      {11, 4, 9},
			"gitea":       {30, 5, 21},
			"bitbucket":   {46, 10, 41},
			"gitlab":      {49, 10, 41},
			"azuredevops": {50, 12, 41},
		}.check(t, 0, allFixed(false, "mended"))
	})
	// A model's silence counts only where both versions of the file show a change.
	for name, text := range map[string]string{"a model's": "mended", "a model's, by removing the lines": ""} {
		t.Run(name, func(t *testing.T) {
			budgets{
				"github":      {31, 5, 9},
				"gitea":       {50, 6, 21},
				"bitbucket":   {66, 11, 41},
				"gitlab":      {69, 11, 41},
				"azuredevops": {90, 14, 41},
			}.check(t, 0, allFixed(true, text))
		})
	}
}

// Since 1.26, Gitea has a resolve to go with each edit.
func TestCostWhenAllAreFixedOnANewerGitea(t *testing.T) {
	newer := everyforge.Gitea
	newer.NewServer = func() *fakeforge.Server {
		server := giteatest.New()
		server.SetVersion(giteatest.Version126)
		return server.Server
	}
	on(t, newer, func(s *scene) { cost{50, 7, 41}.check(s, allFixed(false, "mended")(metered(s, 0))) })
}

func TestCostWhenAllAreBack(t *testing.T) {
	for name, model := range map[string]bool{"a linter's": false, "a model's": true} {
		t.Run(name, func(t *testing.T) {
			budgets{
				"github":      {11, 4, 9},
				"gitea":       {30, 5, 21},
				"bitbucket":   {46, 10, 41},
				"gitlab":      {47, 9, 41},
				"azuredevops": {48, 10, 41},
			}.check(t, 0, func(m *meter) cost {
				m.model = model
				m.costOf(20)
				broken := files{}
				for n := range meteredFiles {
					broken[meteredPath(n)] = m.file(meteredPath(n))
				}
				m.pushEdit("mended")
				m.costOf(0, review.WithComplete())
				m.pr.Push(fakeforge.Edit{Write: broken})
				defer m.wantOpen(20)
				return m.costOf(20, review.WithComplete())
			})
		})
	}
}

// With a hundred times the files, only the paging of their list may cost more.
func TestCostFollowsTheCitedFiles(t *testing.T) {
	budgets{
		"github":      {17, 7, 2},
		"gitea":       {14, 4, 2},
		"bitbucket":   {28, 7, 21},
		"gitlab":      {30, 7, 21},
		"azuredevops": {31, 8, 21},
	}.check(t, 990, func(m *meter) cost { return m.costOf(20) })
}

func TestCostOfTheSameRunAgain(t *testing.T) {
	for _, n := range []int{20, 200} {
		t.Run(fmt.Sprint(n, " findings"), func(t *testing.T) {
			budgets{
				"github":      {2, 1, 0},
				"gitea":       {9, 2, 0},
				"bitbucket":   {4, 2, 0},
				"gitlab":      {5, 1, 0},
				"azuredevops": {6, 3, 0},
			}.check(t, 0, func(m *meter) cost {
				m.costOf(n)
				return m.costOf(n)
			})
		})
	}
}

func TestCostAfterAPushThatShiftsLines(t *testing.T) {
	budgets{
		"github": {3, 2, 1},
		"gitea":  {10, 3, 1},
	}.check(t, 0, func(m *meter) cost {
		m.costOf(20)
		m.pushLinesDown()
		return m.costOf(20)
	})
}

func TestCostWhenTheNeighboursOfFindingsAreFixed(t *testing.T) {
	budgets{"github": {7, 4, 5}}.check(t, 0, func(m *meter) cost {
		m.costOf(20)
		edit := fakeforge.Edit{Write: files{}}
		for n := range meteredFiles {
			edit.Write[meteredPath(n)] = strings.Replace(m.file(meteredPath(n)), "changed(102)", "mended(102)", 1)
		}
		m.pr.Push(edit)
		defer m.wantOpen(10)
		return m.costOf(10, review.WithComplete())
	})
}

// A comment that would read the same is left alone, and the summary notes the new code.
func TestCostAfterAPushThatEditsTheLinesButFixesNothing(t *testing.T) {
	budgets{"github": {23, 3, 1}, "gitlab": {27, 4, 1}}.check(t, 0, func(m *meter) cost {
		m.model = true
		m.costOf(20)
		m.pushEdit("reworded")
		return m.costOf(20, review.WithComplete())
	})
}

func TestCostOfAPullRequestsLife(t *testing.T) {
	for name, opts := range map[string][]review.Option{"partial runs": nil, "complete runs": {review.WithComplete()}} {
		t.Run(name, func(t *testing.T) {
			budgets{
				"github": {22, 13, 8},
				"gitea":  {71, 18, 8},
			}.check(t, 0, func(m *meter) cost {
				total := m.costOf(20, opts...).plus(m.costOf(20, opts...))
				for n := 21; n <= 23; n++ {
					m.pushLinesDown()
					total = total.plus(m.costOf(n, opts...))
				}
				return total
			})
		})
	}
}

func TestCostAmongAThousandComments(t *testing.T) {
	corpus.SkipUnlessExhaustive(t)
	for _, c := range []struct {
		name         string
		opts         []review.Option
		first, again budgets
	}{
		{
			"everyone's threads", nil,
			budgets{"github": {15, 7, 2}, "gitea": {216, 29, 2}},
			budgets{"github": {14, 6, 0}, "gitea": {209, 27, 0}},
		},
		{"own threads", []review.Option{review.WithOwnThreadsOnly()}, budgets{"gitea": {14, 4, 2}}, budgets{"gitea": {9, 2, 0}}},
	} {
		first := func(m *meter) cost {
			m.crowd()
			return m.costOf(20, c.opts...)
		}
		t.Run(c.name+", first post", func(t *testing.T) { c.first.check(t, 0, first) })
		t.Run(c.name+", again", func(t *testing.T) {
			c.again.check(t, 0, func(m *meter) cost {
				first(m)
				return m.costOf(20, c.opts...)
			})
		})
	}
}
