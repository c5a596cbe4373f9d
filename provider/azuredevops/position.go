package azuredevops

import (
	"cmp"

	"github.com/microsoft/azure-devops-go-api/azuredevops/v7/git"

	"github.com/reviewpost/reviewpost/anchor"
)

// A position is where a thread sits in the diff of one iteration.
type position struct {
	// path is empty for a general thread, and lines zero for one on a whole file.
	path  string
	lines anchor.Span

	// oldSide is true when the lines count in the merge base.
	oldSide bool

	outdated bool
}

// postedAt returns the position that a thread was given when it was made.
func postedAt(thread git.GitPullRequestCommentThread) position {
	place, context := value(thread.ThreadContext), value(thread.PullRequestThreadContext)
	if before := value(context.TrackingCriteria); before.OrigRightFileStart != nil || before.OrigLeftFileStart != nil {
		place = git.CommentThreadContext{
			FilePath:       cmp.Or(before.OrigFilePath, place.FilePath),
			RightFileStart: before.OrigRightFileStart, RightFileEnd: before.OrigRightFileEnd,
			LeftFileStart: before.OrigLeftFileStart, LeftFileEnd: before.OrigLeftFileEnd,
		}
	}
	at := position{path: relative(value(place.FilePath)), lines: spanOf(place.RightFileStart, place.RightFileEnd)}
	if left := spanOf(place.LeftFileStart, place.LeftFileEnd); at.lines.End == 0 && left.End > 0 {
		// Between two pushes the left side is the earlier push, not the merge base.
		compared := value(context.IterationContext)
		first := value(compared.FirstComparingIteration)
		betweenPushes := first > 0 && first != value(compared.SecondComparingIteration)
		at.lines, at.oldSide, at.outdated = left, !betweenPushes, betweenPushes
	}
	return at
}

func spanOf(start, end *git.CommentPosition) anchor.Span {
	first := value(value(start).Line)
	if first < 1 {
		return anchor.Span{}
	}
	return anchor.Span{Start: first, End: max(first, value(value(end).Line))}
}

// originOf returns the id of the iteration that a thread was made on. One that
// does not say was made on the latest at the time.
func (all iterations) originOf(thread git.GitPullRequestCommentThread) int {
	if id := value(value(value(thread.PullRequestThreadContext).IterationContext).SecondComparingIteration); id > 0 {
		return id
	}
	for _, it := range all {
		if thread.PublishedDate == nil || !it.created.After(thread.PublishedDate.Time) {
			return it.id
		}
	}
	return all[len(all)-1].id
}
