package review_test

import (
	"testing"

	"github.com/reviewpost/reviewpost/internal/corpus"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/review"
)

func TestCostOfHistory(t *testing.T) {
	read := func(m *meter) cost {
		return m.measure(func() { equal(m.scene, "findings", len(m.history().Findings), 20) })
	}
	t.Run("at the reviewed head", func(t *testing.T) {
		budgets{
			"github":      {3, 1, 0},
			"gitea":       {8, 2, 0},
			"bitbucket":   {5, 2, 0},
			"gitlab":      {6, 1, 0},
			"azuredevops": {7, 3, 0},
		}.check(t, 0, func(m *meter) cost {
			m.model = true
			m.costOf(20)
			return read(m)
		})
	})
	t.Run("after a push to ten of 100 files", func(t *testing.T) {
		budgets{
			"github":      {5, 2, 0},
			"gitea":       {53, 5, 0},
			"bitbucket":   {7, 3, 0},
			"gitlab":      {10, 4, 0},
			"azuredevops": {13, 5, 0},
		}.check(t, 90, func(m *meter) cost {
			m.model = true
			m.costOf(20)
			m.pushLinesDown()
			return read(m)
		})
	})
}

func TestCostOfAnAnswer(t *testing.T) {
	budgets{
		"github":      {3, 3, 1},
		"gitea":       {8, 4, 1},
		"bitbucket":   {5, 3, 1},
		"gitlab":      {8, 5, 1},
		"azuredevops": {7, 4, 1},
	}.check(t, 90, func(m *meter) cost {
		m.costOf(20)
		id := m.ask("rate7 is", "Is it?")
		return m.measure(func() { m.answer(id, "It is.", review.ActionDone) })
	})
}

func TestCostOfTheStatus(t *testing.T) {
	t.Run("pending", func(t *testing.T) {
		budgets{
			"github":      {2, 2, 1},
			"gitea":       {3, 2, 1},
			"bitbucket":   {3, 3, 1},
			"gitlab":      {4, 4, 1},
			"azuredevops": {4, 3, 1},
		}.check(t, 0, func(m *meter) cost {
			return m.measure(func() { m.must(m.poster().Pending(m.Context(), m.pr.Ref())) })
		})
	})
	t.Run("with a first post", func(t *testing.T) {
		budgets{
			"github":      {7, 5, 3},
			"gitea":       {16, 5, 3},
			"bitbucket":   {30, 8, 22},
			"gitlab":      {33, 10, 22},
			"azuredevops": {35, 10, 22},
		}.check(t, 0, func(m *meter) cost { return m.costOf(20, withStatus) })
	})
	t.Run("with the same run again", func(t *testing.T) {
		budgets{
			"github":      {2, 1, 0},
			"gitea":       {10, 2, 0},
			"bitbucket":   {5, 2, 0},
			"gitlab":      {6, 2, 0},
			"azuredevops": {7, 3, 0},
		}.check(t, 0, func(m *meter) cost {
			m.costOf(20, withStatus)
			return m.costOf(20, withStatus)
		})
	})
}

// Every changed file has a finding, but the merge moved the lines of only two.
func TestCostOfATrialMerge(t *testing.T) {
	changed := 300
	if corpus.Exhaustive() {
		changed = 3000
	}
	budgets{
		"github":      {40, 10, 0},
		"gitea":       {24, 9, 0},
		"bitbucket":   {10, 5, 0},
		"gitlab":      {13, 6, 0},
		"azuredevops": {48, 11, 0},
	}.check(t, 0, func(m *meter) cost {
		v := trialMerge(func(base, head files) *fakeforge.PR { m.open(base, head); return m.pr }, changed)
		return m.measure(func() {
			res := m.plan(m.poster(), v).Result
			equal(m.scene, "withheld", res.Count(review.Withheld), 0)
			equal(m.scene, "line of a moved finding", res.Findings[0].Line, 21)
		})
	})
}
