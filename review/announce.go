package review

// announce tells people of blockers that arrived by an edit, which notifies nobody.
func (p *planner) announce() {
	told := map[string]bool{"": true}
	for _, m := range withRole(p.ledger.ours, roleAnnouncement) {
		for _, id := range m.Announced {
			told[id] = true
		}
	}
	st := stamp{Role: roleAnnouncement, Head: p.head}
	var news []lazyView
	for _, po := range p.posts {
		if (po.open() || po.by != nil) && po.Blocks && !told[po.Announce] {
			st.Announced, news = append(st.Announced, po.Announce), append(news, func() FindingView { return p.postView(po) })
		}
	}
	for _, l := range p.entries {
		if l.Blocks && !told[l.Announce] && l.Entry != nil {
			st.Announced, news = append(st.Announced, l.Announce), append(news, func() FindingView { return p.listingView(l) })
		}
	}
	if len(news) > 0 {
		view := AnnouncementView{RunView: p.runView(p.event), Blockers: newGroup(news, maxLinks)}
		body := p.seal(execute(p, "announcement", view), st)
		p.add(&step{Step: Step{ID: "announce", Kind: StepAnnounce, Body: body}, phase: phaseSummary, informational: true})
	}
}
