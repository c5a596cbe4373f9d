package review

import "github.com/reviewpost/reviewpost/verdict"

// counts depends on the pull request and the run id, not on which call made which
// write, so that a rerun arrives at the same summary.
func (p *planner) counts() Counts {
	o := p.omission
	c := Counts{Omitted: o.Omitted, Open: o.Omitted - o.OmittedFolded, Blocking: o.OmittedBlocking}
	stand := func(kind verdict.Kind, blocks bool) {
		if kind != verdict.Praise {
			c.Open++
		}
		if blocks {
			c.Blocking++
		}
	}
	started := map[Outcome]*int{Inline: &c.Inline, OnFile: &c.OnFile, General: &c.General}
	for _, s := range p.slots {
		switch {
		case s.outcome == Withheld:
			c.Withheld++
			if s.reason == ReasonOutOfScope {
				c.OutOfScope++
			}
		case s.outcome == Merged:
		case s.post != nil && s.post.root.Run == p.want.RunID:
			*started[s.post.outcome()]++
		case s.wantsThread():
			*started[s.outcome]++
			stand(s.Kind, s.Blocks())
		case s.post != nil || s.original != nil:
			c.Repeats++
		case s.listed != nil && !p.cfg.summary.edited():
			stand(s.Kind, s.Blocks())
			if s.listed.page.Run != p.want.RunID {
				c.Repeats++
			}
		}
	}
	for _, po := range p.posts {
		if po.open() {
			stand(po.Kind, po.Blocks)
		}
	}
	for _, l := range p.entries {
		if !l.folded() {
			stand(l.Kind, l.Blocks)
		}
	}
	return c
}
