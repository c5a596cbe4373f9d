package preset

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/reviewpost/reviewpost/review"
)

type cycleView struct {
	*review.Result
	Since string

	Comments, Judgments rows
	Threads             []cycleThread
	Dropped             []tally
}

type cycleThread struct {
	review.ActionResult
	Anchor string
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
	for i, f := range res.Findings {
		switch {
		case !wasPosted(f):
			dropped[f.Reason]++
		case res.Vars[varJudgment+strconv.Itoa(i)] != "":
			view.Judgments = append(view.Judgments, f)
		}
	}
	for _, why := range slices.Sorted(maps.Keys(dropped)) {
		view.Dropped = append(view.Dropped, tally{why, dropped[why]})
	}
	slices.SortStableFunc(view.Dropped, func(a, b tally) int { return cmp.Compare(b.Count, a.Count) })
	for i, a := range res.Actions {
		view.Threads = append(view.Threads, cycleThread{a, cmp.Or(res.Vars[varAnchor+strconv.Itoa(i)], a.Thread)})
	}
	return report("cycle", view)
}
