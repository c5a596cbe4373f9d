package review_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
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

// costOf posts n findings, and checks that each can then be read once. Every
// request takes one tick of the bubble's clock.
func (m *meter) costOf(n int, opts ...review.Option) cost {
	m.Helper()
	v, bodies := m.verdict(), make([]string, n)
	v.Format = verdict.RDJSON
	for i := range bodies {
		bodies[i] = fmt.Sprintf("rate%d is never used", i)
		v.Findings = append(v.Findings, finding{Path: meteredPath(i), Line: m.shift + 101 + i/meteredFiles, Rule: "unused", Body: bodies[i]})
	}

	const tick = 50 * time.Millisecond
	m.server.OnRequest(func(fakeforge.Request) fakeforge.Fault { time.Sleep(tick); return fakeforge.NoFault })
	start := time.Now()
	_, err := m.try(v, opts...)
	spent := cost{len(m.server.Requests()), int((time.Since(start) + tick - 1) / tick), len(m.server.Writes())}
	m.must(err)

	var page strings.Builder
	for _, t := range m.pr.Threads() {
		page.WriteString(visible(t.Comments[0].Body))
	}
	for _, body := range bodies {
		if shown := strings.Count(page.String(), body); shown != 1 {
			m.Fatalf("%q is shown %d times, want once", body, shown)
		}
	}
	return spent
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
				on(t, f, func(s *scene) {
					got := work(metered(s, uncited))
					if got.requests > most.requests || got.roundTrips > most.roundTrips || got.writes > most.writes {
						s.Errorf("the cost is %+v, want at most %+v; the last run sent %v", got, most, s.server.Requests())
					}
				})
			})
		}
	}
}

func TestCostOfAFirstPost(t *testing.T) {
	budgets{
		"github": {6, 5, 2},
		"gitea":  {14, 6, 2},

		// The aim is three requests more than the least that each API allows: 28 on
		// Bitbucket and GitLab, and 31 on Azure DevOps. The last two are above it.
		// GitLab writes its notice of an approval late, so the notes cannot stand in
		// for the approvals. Azure DevOps gives the state and the true head apart.
		"bitbucket":   {28, 25, 21},
		"gitlab":      {29, 24, 21},
		"azuredevops": {33, 27, 21},
	}.check(t, 0, func(m *meter) cost { return m.costOf(20) })
}

// With a hundred times the files, only the paging of their list may cost more.
func TestCostFollowsTheCitedFiles(t *testing.T) {
	budgets{
		"github":      {18, 9, 2},
		"gitea":       {14, 6, 2},
		"bitbucket":   {28, 25, 21},
		"gitlab":      {31, 26, 21},
		"azuredevops": {33, 27, 21},
	}.check(t, 990, func(m *meter) cost { return m.costOf(20) })
}

func TestCostOfTheSameRunAgain(t *testing.T) {
	for _, n := range []int{20, 200} {
		t.Run(fmt.Sprint(n, " findings"), func(t *testing.T) {
			budgets{
				"github":      {2, 1, 0},
				"gitea":       {7, 2, 0},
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
		"github": {4, 3, 1},
		"gitea":  {10, 4, 1},
	}.check(t, 0, func(m *meter) cost {
		m.costOf(20)
		m.pushLinesDown()
		return m.costOf(20)
	})
}

func TestCostOfAPullRequestsLife(t *testing.T) {
	for name, opts := range map[string][]review.Option{"partial runs": nil, "complete runs": {review.WithComplete()}} {
		t.Run(name, func(t *testing.T) {
			budgets{
				"github": {26, 21, 8},
				"gitea":  {69, 25, 8},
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
	for _, c := range []struct {
		name         string
		opts         []review.Option
		first, again budgets
	}{
		{
			"everyone's threads", nil,
			budgets{"github": {16, 9, 2}, "gitea": {214, 30, 2}},
			budgets{"github": {14, 6, 0}, "gitea": {207, 27, 0}},
		},
		{"own threads", []review.Option{review.WithOwnThreadsOnly()}, budgets{"gitea": {14, 6, 2}}, budgets{"gitea": {7, 2, 0}}},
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
