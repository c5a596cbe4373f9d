package apply

import (
	"slices"

	"github.com/reviewpost/reviewpost/review/internal/step"
)

// After maxSplitWrites, a review that fails is not split again. That many are
// enough to find one among a hundred.
const maxSplitWrites = 10

// A splitter finds the comment that gets a whole review refused, by sending half
// of the suspects at a time.
type splitter struct {
	// suspects holds the comments of the last review that failed. With byFile,
	// the culprit is a file, whose comments stay together.
	suspects map[step.ID]bool
	byFile   bool

	// writes counts the failed reviews and their parts, and anyTaken is true once
	// the forge has taken a part.
	writes   int
	anyTaken bool

	// testing is true while the review last sent is a part.
	testing bool
}

// next returns the part of the waiting comments to send by itself, or nil when
// none of them is a suspect.
func (s *splitter) next(waiting []*step.Step) []*step.Step {
	suspects := slices.DeleteFunc(slices.Clone(waiting), func(c *step.Step) bool { return !s.suspects[c.ID] })
	if s.testing = len(suspects) > 0; !s.testing {
		return nil
	}
	if !s.byFile {
		return firstHalf(suspects)
	}
	paths := firstHalf(pathsOf(suspects))
	return slices.DeleteFunc(suspects, func(c *step.Step) bool { return !slices.Contains(paths, c.Anchor.Path) })
}

// answered notes what became of the review last sent.
func (s *splitter) answered(taken bool) {
	switch {
	case !taken:
		s.writes++
		clear(s.suspects) // The culprit is in this review, and the others are cleared.
	case s.testing:
		s.writes++
		s.anyTaken = true
	}
}

// suspect narrows the search to the comments of a review that failed. It reports
// false when searching is no longer worth a write: the bound is reached, or one
// search has ended with nothing taken, so that no single comment is to blame.
func (s *splitter) suspect(comments []*step.Step, byFile bool) bool {
	hopeless := s.suspects != nil && !s.testing && !s.anyTaken
	s.suspects, s.byFile = map[step.ID]bool{}, byFile
	for _, c := range comments {
		s.suspects[c.ID] = true
	}
	return !hopeless && !s.spent()
}

func (s *splitter) spent() bool { return s.writes >= maxSplitWrites }

func firstHalf[T any](items []T) []T { return items[:(len(items)+1)/2] }

func pathsOf(comments []*step.Step) []string {
	paths := make([]string, len(comments))
	for i, c := range comments {
		paths[i] = c.Anchor.Path
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
