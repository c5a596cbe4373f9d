package apply

import (
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/step"
)

// A wave is steps that are sent at once. None depends on another, and the next
// wave starts only when all of them have succeeded.
type wave []*step.Step

// nextWaves returns the waves for as many of the leading steps as can share them,
// and how many steps those are: at least one.
func nextWaves(steps []*step.Step, caps provider.Capabilities) (waves []wave, n int) {
	first, width := steps[0], max(caps.ConcurrentWrites, 1)
	leading := func(alike func(*step.Step) bool) []*step.Step {
		for n < len(steps) && alike(steps[n]) {
			n++
		}
		return steps[:n]
	}
	switch changes := width * max(caps.MaxChanges, 1); {
	case changedThread(first) != nil && changes > 1:
		for _, turn := range inTurns(leading(func(s *step.Step) bool { return changedThread(s) != nil })) {
			waves = slices.AppendSeq(waves, slices.Chunk(turn, changes))
		}
		return waves, n
	case first.Weight > 0 && width > 1 && !caps.HasReviews():
		// A forge with reviews makes one around each comment, and allows one at a time.
		peers := leading(func(s *step.Step) bool { return s.Weight == first.Weight })
		return slices.Collect(slices.Chunk(wave(peers), width)), n
	}
	return []wave{{first}}, 1
}

// changedThread returns the existing thread that s changes without touching
// anything else, or nil.
func changedThread(s *step.Step) *provider.Thread {
	switch s.Kind {
	case step.KindEdit:
		return s.Target.Thread
	case step.KindResolve, step.KindReopen, step.KindHide, step.KindUnhide, step.KindLike:
		return s.Thread
	}
	return nil
}

// inTurns returns each thread's first step, then each one's second, and so on. A
// thread's own steps thus keep their order: it is marked before it is resolved.
func inTurns(steps []*step.Step) (turns []wave) {
	taken := map[string]int{}
	for _, s := range steps {
		id := changedThread(s).ID
		if taken[id] == len(turns) {
			turns = append(turns, nil)
		}
		turns[taken[id]] = append(turns[taken[id]], s)
		taken[id]++
	}
	return turns
}
