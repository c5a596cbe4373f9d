package review

import (
	"github.com/reviewpost/reviewpost/internal/markdown"
	"github.com/reviewpost/reviewpost/suggest"
	"github.com/reviewpost/reviewpost/verdict"
)

// commentBody renders a thread's first comment, shortening the finding until it
// fits. A suggestion is whole or plain, never cut.
func (p *planner) commentBody(s *slot, st stamp) string {
	rec := &st.Records[0]
	for limit := p.caps.MaxBody; ; limit = limit * 2 / 3 {
		if s.suggests() && len(s.offer.Fence) > limit {
			s.demotion = suggest.Unsupported
		}
		e := p.shorten(s, limit)
		v := p.entryView(rec, e)
		v.Outcome = s.outcome
		if s.suggests() {
			v.Fix, v.OneClick = s.offer.Fence, true
		}
		exact := s.anchor.End() == s.Line && s.anchor.Start() == s.FirstLine() && (p.caps.Ranges || s.StartLine == 0)
		if s.Line > 0 && !exact && !v.OneClick && (s.outcome != Inline || s.StartLine > 0) {
			v.Lines = lineRange(s.StartLine, s.Line)
		}
		s.cut = e.Cut
		text := execute(p, "comment", v)
		if body := p.mark(text, st); len(body) <= p.room() {
			return body
		}
		if limit < minText {
			return p.seal(text, st)
		}
	}
}

// minText is the length below which cutting a finding's text cannot be what helps.
const minText = 64

// entryOf cuts s so that one entry, which is stored as well as shown, fits a page.
func (p *planner) entryOf(s *slot) *entry {
	e := p.shorten(s, p.caps.MaxBody/3)
	if f := &e.Finding; len(f.Body)+len(f.Impact)+len(f.Advice)+len(e.Fix) > p.caps.MaxBody/3 {
		e = p.shorten(s, p.caps.MaxBody/12)
	}
	s.cut = e.Cut
	return e
}

// shorten copies what is shown of s, with each text at most limit bytes long.
func (p *planner) shorten(s *slot, limit int) *entry {
	e := &entry{Finding: s.Finding, Reason: s.reason, Unlinked: s.unlinked, Folded: s.folded()}
	if s.original != nil {
		e.RepeatOf = s.original.url
	}
	if !s.suggests() {
		e.Fix = p.render.redact(plainFix(s.Item))
	}
	f := &e.Finding
	f.Replacement, f.Insert, f.Edits, f.Quote, f.Fingerprint, f.Tags = nil, "", nil, "", "", nil
	cut := func(text *string, limit int) {
		short := markdown.Cut(*text, limit)
		*text, e.Cut = short, e.Cut || len(*text) > limit
	}
	for _, text := range []*string{&f.Body, &f.Impact, &f.Advice, &e.Fix} {
		cut(text, limit)
	}
	for _, text := range []*string{&f.ID, &f.Title, &f.Category, &f.Group, &f.Rule} {
		cut(text, min(limit, 500))
	}
	if len(f.HelpURL) > 2000 {
		f.HelpURL = ""
	}
	if len(f.Labels) > 0 {
		f.Labels = make(map[verdict.Label]string, len(s.Labels))
		for name, text := range s.Labels {
			cut(&text, min(limit, 2000))
			f.Labels[name] = text
		}
	}
	return e
}
