package giteatest

import (
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

// entry returns the timeline entry that publishing r made. It comes after the
// review's own comments and before the replies.
func (r storedReview) entry() timelineEntry {
	entry := timelineEntry{ID: r.ID, Type: "review", ReviewID: r.ID, Created: r.Created}
	if n := len(r.threads); n > 0 {
		entry.ID, entry.Created = r.threads[n-1].ID, r.threads[n-1].Comments[0].Created
		// The entry has the next number. The store keeps none free, so a reply may have taken it.
		isNext := func(c fakeforge.Comment) bool { return c.ID == entry.ID+1 }
		if !slices.ContainsFunc(r.threads, func(t fakeforge.Thread) bool { return slices.ContainsFunc(t.Comments, isNext) }) {
			entry.ID++
		}
	}
	return entry
}

// listTimeline lists comments and reviews, but no other events. Gitea cuts the
// page first and then drops the comments on code, so an empty page is not the end.
func (x *exchange) listTimeline() {
	var all []timelineEntry
	for _, t := range x.pr.AllThreads() {
		kind := "code"
		if t.Path == "" {
			kind = "comment"
		}
		for _, c := range t.Comments {
			if !c.Deleted {
				all = append(all, timelineEntry{ID: c.ID, Type: kind, Created: c.Created})
			}
		}
	}
	for _, r := range x.storedReviews() {
		if !r.Pending {
			all = append(all, r.entry())
		}
	}
	slices.SortStableFunc(all, func(a, b timelineEntry) int { return a.Created.Compare(b.Created) })
	since, _ := time.Parse(time.RFC3339, x.URL.Query().Get("since"))
	all = slices.DeleteFunc(all, func(e timelineEntry) bool { return e.Created.Before(since) })

	var shown []timelineEntry // none is sent as null
	for _, e := range pageOf(x, all) {
		if e.Type != "code" {
			shown = append(shown, e)
		}
	}
	x.w.Header().Set("X-Total-Count", strconv.Itoa(len(shown)))
	x.reply(http.StatusOK, shown)
}
