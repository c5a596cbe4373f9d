package giteatest

import (
	"cmp"
	"net/http"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

// linesOf returns the numbers that the server reports for a position.
func (x *exchange) linesOf(at fakeforge.Position) lines {
	switch {
	case !x.version.isForgejo() && at.OnOldSide():
		return lines{OldLine: at.OldLine}
	case !x.version.isForgejo() || at.Line == 0 && at.OldLine == 0:
		return lines{Line: at.Line}
	case at.OnOldSide():
		first := cmp.Or(at.OldStartLine, at.OldLine)
		return lines{OldLine: x.lastSeen(fakeforge.Position{Commit: at.MergeBase, Path: at.Path, Line: first}), ExtraLines: at.OldLine - first}
	}
	return lines{Line: x.blame(fakeforge.Position{Commit: at.Commit, Path: at.Path, Line: at.StartLine}).Line, ExtraLines: at.Line - at.StartLine}
}

// blame returns a line's place in the commit that wrote it.
func (x *exchange) blame(line fakeforge.Position) fakeforge.Position {
	c, _ := x.repo.Commit(line.Commit)
	for _, parent := range c.Parents {
		if earlier, ok := x.repo.Track(line, parent); ok {
			return x.blame(earlier)
		}
	}
	return line
}

// lastSeen returns the number of a line of the merge base in the last commit that has it.
func (x *exchange) lastSeen(line fakeforge.Position) int {
	for _, c := range x.pr.Commits() {
		var ok bool
		if line, ok = x.repo.Track(line, c.SHA); !ok {
			break
		}
	}
	return line.Line
}

// threadNumbered returns the review's first thread that is reported on the line
// that c asks for. Forgejo puts c there, though c may mean another line.
func (x *exchange) threadNumbered(reviewID int64, c newComment) (fakeforge.Thread, bool) {
	asked := c.position("")
	for _, r := range x.storedReviews() {
		for _, t := range r.threads {
			if r.ID != reviewID || t.Path != c.Path {
				continue
			}
			if at := x.linesOf(t.Position); at.Line == asked.Line && at.OldLine == asked.OldLine {
				return t, true
			}
		}
	}
	return fakeforge.Thread{}, false
}

// addToReview is Forgejo's way to reply. On a line without a thread it starts one.
func (x *exchange) addToReview() {
	if !x.version.isForgejo() {
		x.noRoute()
		return
	}
	var request newComment
	r, ok := x.findReview(x.pathID("review"))
	if !ok || !x.decode(&request) {
		return
	}
	if t, ok := x.threadNumbered(r.ID, request); ok {
		c, _ := x.pr.Reply(x.Account, t.ID, request.Body)
		x.reply(http.StatusOK, x.reviewComment(t, c))
		return
	}
	t := fakeforge.NewThread(x.Account, request.position(r.Commit), request.Body)
	t.Comments[0].ReviewID = r.ID
	t = x.pr.AddThread(t)
	x.reply(http.StatusOK, x.reviewComment(t, t.Comments[0]))
}
