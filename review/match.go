package review

import (
	"slices"

	"github.com/reviewpost/reviewpost/dedup"
)

// match pairs the findings with their threads and summary entries, by key.
func (p *planner) match() {
	reported := slices.DeleteFunc(slices.Clone(p.slots), func(s *slot) bool { return !s.reported() })
	p.matchPosts(reported, p.sightings(reported))
	p.matchOutOfSight(reported)
	p.matchListings(reported)
}

func (p *planner) sightings(slots []*slot) []dedup.Sighting {
	all := make([]dedup.Sighting, len(slots))
	for i, s := range slots {
		all[i] = dedup.Sighting{Key: s.key, Path: s.Path, Line: s.Line}
	}
	return all
}

func (p *planner) matchPosts(slots []*slot, findings []dedup.Sighting) {
	free := slices.DeleteFunc(slices.Clone(p.posts), func(po *post) bool { return po.by != nil })
	for len(free) > 0 && len(slots) > 0 {
		earlier := make([]dedup.Sighting, len(free))
		for j, po := range free {
			earlier[j] = p.sighting(&po.record, po.path)
		}
		partners := dedup.Pair(findings, earlier)

		// A thread that a person resolved speaks only for the code that they saw.
		outworn := map[*post]bool{}
		for i, j := range partners {
			if j >= 0 && free[j].quiet() && !p.sameCode(free[j], findings[i].Key) {
				outworn[free[j]] = true
			}
		}
		if len(outworn) > 0 {
			free = slices.DeleteFunc(free, func(po *post) bool { return outworn[po] })
			continue
		}
		for i, j := range partners {
			if j >= 0 {
				slots[i].post, free[j].by = free[j], slots[i]
			}
		}
		return
	}
}

func (p *planner) sameCode(po *post, key dedup.Key) bool {
	if po.Path == "" || key.Code != 0 && key.Code == po.Key.Code {
		return true
	}
	_, unchanged := p.whereNow(po)
	return unchanged
}

// matchOutOfSight finds the threads of findings whose lines have left the diff,
// which takes reading the file.
func (p *planner) matchOutOfSight(reported []*slot) {
	type saying struct {
		path string
		text uint64
	}
	unclaimed := map[saying]bool{}
	for _, po := range p.posts {
		if po.by == nil && po.Key.Code != 0 {
			unclaimed[saying{po.path, po.Key.Text}] = true
		}
	}
	var slots []*slot
	var findings []dedup.Sighting
	for _, s := range reported {
		if s.post == nil && s.key.Code == 0 && s.Line > 0 && unclaimed[saying{s.Path, s.key.Text}] {
			key := dedup.NewKey(&s.Finding, p.src.file(s.commit, s.Path).keys())
			key.Text = s.key.Text
			slots, findings = append(slots, s), append(findings, dedup.Sighting{Key: key, Path: s.Path, Line: s.Line})
		}
	}
	p.matchPosts(slots, findings)
}

// matchListings serves the findings without a thread first. One with a thread
// takes an entry only if it can have left that entry behind, and not a twin's.
func (p *planner) matchListings(reported []*slot) {
	for _, threaded := range []bool{false, true} {
		slots := slices.DeleteFunc(slices.Clone(reported), func(s *slot) bool { return (s.post != nil) != threaded })
		free := slices.DeleteFunc(slices.Clone(p.listings), func(l *listing) bool { return l.by != nil })
		if len(free) == 0 {
			return
		}
		earlier := make([]dedup.Sighting, len(free))
		for j, l := range free {
			earlier[j] = p.sighting(&l.record, l.path)
		}
		for i, j := range dedup.Pair(p.sightings(slots), earlier) {
			if s := slots[i]; j >= 0 && (!threaded || s.post.Promoted || earlier[j].Current) {
				s.listed, free[j].by = free[j], s
			}
		}
	}
}
