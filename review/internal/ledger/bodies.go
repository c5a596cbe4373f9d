package ledger

import "slices"

// Bodies is a list of marked bodies.
type Bodies []*Body

// WithRole returns those that have role r.
func (all Bodies) WithRole(r Role) Bodies {
	var found Bodies
	for _, b := range all {
		if b.Role == r {
			found = append(found, b)
		}
	}
	return found
}

// OnlyAnswer reports whether the bodies, if there are any, all answer comments.
func (all Bodies) OnlyAnswer() bool { return len(all.WithRole(RoleAnswer)) == len(all) }

// AnswersByThread indexes the answers by the thread or finding that they are to.
func (all Bodies) AnswersByThread() map[string][]*Answer {
	answers := map[string][]*Answer{}
	for _, b := range all.WithRole(RoleAnswer) {
		if b.Answer != nil {
			answers[b.Answer.Thread] = append(answers[b.Answer.Thread], b.Answer)
		}
	}
	return answers
}

// ByBot splits the bodies by bot name.
func (all Bodies) ByBot() map[string]Bodies {
	byBot := map[string]Bodies{}
	for _, b := range all {
		byBot[b.Bot] = append(byBot[b.Bot], b)
	}
	return byBot
}

// Front returns the body that holds one bot's present stance: the first page of
// its summary, or else of its newest report.
func (all Bodies) Front() *Body {
	var front *Body
	for _, b := range all {
		switch {
		case b.Page != 1 || b.Stance == nil:
		case b.Role == RoleSummary:
			return b
		default:
			front = b
		}
	}
	return front
}

// AnyStance reports whether some body holds a stance that passes the test.
func (all Bodies) AnyStance(test func(*Stance) bool) bool {
	return slices.ContainsFunc(all, func(b *Body) bool { return b.Stance != nil && test(b.Stance) })
}

// Openers returns the bodies that start a thread with findings.
func (all Bodies) Openers() Bodies {
	return slices.DeleteFunc(all.WithRole(RoleFindings), func(b *Body) bool {
		return b.Thread == nil || b.Thread.Comments[0].ID != b.ID || len(b.Records) == 0
	})
}
