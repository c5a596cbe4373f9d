package lives

import "slices"

// meddle has a person do one thing to what b has posted, and tells the oracle.
func (l *life) meddle(b *bot) {
	ours := filter(l.pr.comments(), func(c comment) bool { return c.by(b) })
	if len(ours) == 0 {
		return
	}
	c := pick(l.dice, ours)
	th := l.threadOf(c)
	did := func(what string) {
		l.tell("  a person %s (%s's comment %d, %s)", what, b.name, c.id, c.place)
		l.met["a person "+what]++
	}

	switch roll := l.dice.IntN(100); {
	case roll < 45 && th != nil:
		did(map[bool]string{false: "resolves", true: "reopens"}[c.resolved])
		for _, other := range ours {
			if other.id == c.id || c.review != 0 && other.review == c.review && other.place == c.place {
				l.setResolved(l.threadOf(other), !c.resolved)
			}
		}
	case roll < 55 && th != nil:
		did("replies")
		l.pr.reply(c.id, "Are you sure?")
	case roll < 65:
		did("dismisses the vote")
		l.pr.dismiss(b.account)
	case roll < 70:
		did("pastes a copy")
		l.pr.say(c.body)
	case roll < 85:
		did("adds a line")
		l.pr.edit(c.id, c.body+"\n\nSeen by the team.")
	case th != nil:
		did("deletes a thread")
		l.pr.remove(c.id)
		th.deleted = true
		l.threads = slices.DeleteFunc(l.threads, func(other *thread) bool { return other == th })
		b.findings = slices.DeleteFunc(b.findings, func(f *finding) bool { return f.thread == th })
	case c.summarises(b):
		did("deletes the summary")
		l.pr.remove(c.id)
		b.findings = filter(b.findings, func(f *finding) bool { return f.thread != nil })
		for _, f := range b.findings {
			f.last = f.thread.written
		}
	}
	if !l.can.HasReviews() && !slices.ContainsFunc(l.pr.comments(), func(c comment) bool { return c.by(b) && (c.summarises(b) || c.path != "") }) {
		b.account.unsigned = true
	}
}

func (l *life) setResolved(th *thread, resolved bool) {
	l.pr.setResolved(th.id, resolved)
	th.stuck, th.reopened = resolved && !l.can.Resolve, !resolved && !th.settles
	switch f := th.finding; {
	case resolved && f.state == open:
		f.state, th.settles = settled, true
	case !resolved && th.settles:
		f.state, th.settles = open, false
	}
}

func (l *life) threadOf(c comment) *thread {
	return find(l.threads, func(th *thread) bool { return th.id == c.id })
}
