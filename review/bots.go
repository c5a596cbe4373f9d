package review

import (
	"slices"

	"github.com/reviewpost/reviewpost/provider"
)

// otherBotBlocks reports whether another bot name on the account has a blocker or
// wants changes.
func (f *facts) otherBotBlocks() bool {
	return f.anyBotBlocks(slices.DeleteFunc(slices.Clone(f.ledger.all), func(m *marked) bool { return m.bot == f.bot }))
}

func (f *facts) anyBotBlocks(bodies []*marked) bool {
	if slices.ContainsFunc(f.postsIn(bodies), (*post).blocking) {
		return true
	}
	byBot := map[string][]*marked{}
	for _, m := range bodies {
		byBot[m.bot] = append(byBot[m.bot], m)
	}
	for _, theirs := range byBot {
		if slices.ContainsFunc(theirs, func(m *marked) bool { return m.newer }) {
			return true
		}
		if front := frontPage(theirs); front != nil {
			if front.Stance.Blocked || front.Stance.Requested {
				return true
			}
		} else if f.snap.Vote.Event == provider.EventRequestChanges && anyStance(theirs, func(s *stance) bool { return s.Asked }) {
			// A bot with no summary cannot take its word back, so that counts for
			// as long as the vote does.
			return true
		}
	}
	return false
}

func anyStance(bodies []*marked, is func(*stance) bool) bool {
	return slices.ContainsFunc(bodies, func(m *marked) bool { return m.Stance != nil && is(m.Stance) })
}
