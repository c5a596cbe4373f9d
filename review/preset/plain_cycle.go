package preset

import (
	"cmp"
	"maps"
	"slices"

	"github.com/reviewpost/reviewpost/review"
)

type cycleView struct {
	*review.Result
	Since string

	Comments, Judgments rows
	Dropped             []tally
}

type tally struct {
	Reason review.Reason
	Count  int
}

// CycleSummary tells the operator what one pass under [Plain] did. It is for a
// log, never for the pull request. The reviewed range starts at since, which is
// [review.History.LastReviewed] from before the post.
func CycleSummary(since string, res *review.Result) string {
	view := cycleView{Result: res, Since: since, Comments: rows(res.Findings).posted()}
	dropped := map[review.Reason]int{}
	for _, f := range res.Findings {
		switch {
		case !wasPosted(f):
			dropped[f.Reason]++
		case f.Vars[varJudgment] != "":
			view.Judgments = append(view.Judgments, f)
		}
	}
	for _, why := range slices.Sorted(maps.Keys(dropped)) {
		view.Dropped = append(view.Dropped, tally{why, dropped[why]})
	}
	slices.SortStableFunc(view.Dropped, func(a, b tally) int { return cmp.Compare(b.Count, a.Count) })
	return report("cycle", view)
}
