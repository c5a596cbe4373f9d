package render

import (
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/internal/markdown"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/suggest"
	"github.com/reviewpost/reviewpost/verdict"
)

// MinText is the length below which cutting a finding's text further cannot help.
const MinText = 64

// maxCopiedWords bounds the words that a marker holds when its body shows them altered.
const maxCopiedWords = 2000

// A Comment is the first comment of a finding's thread, before it is marked.
type Comment struct {
	Text  string
	Stamp ledger.Stamp

	// Shown is the placement, less what making the comment fit took from it.
	Shown place.Placement
}

// Comment renders f, whose record is the stamp's first, and shortens it until it
// fits. A suggestion is whole or plain, never cut. Forges without ranges show a
// thread's last line only, so the text then names the others.
func (r *Renderer) Comment(f *place.Finding, p place.Placement, st ledger.Stamp, ranges bool) Comment {
	st.Records = slices.Clone(st.Records)
	rec, at := &st.Records[0], f.Place()
	for limit := r.Marker.MaxBody; ; limit = limit * 2 / 3 {
		if p.Suggestion != nil && len(p.Suggestion.Fence) > limit {
			p = p.Demoted(suggest.Unsupported)
		}
		e := r.Shorten(f, p, limit)
		v := r.EntryView(rec, e)
		v.Outcome, p.Cut = p.Outcome, e.Cut
		if p.Suggestion != nil {
			v.Fix, v.OneClick = p.Suggestion.Fence, true
		}
		exact := p.Anchor.End() == at.End && p.Anchor.Start() == at.Start && (ranges || at.Start == at.End)
		if at.HasLines() && !exact && !v.OneClick && (p.Outcome != outcome.Inline || at.Start < at.End) {
			v.Lines = linesAsOf(at, f.Commit)
		}
		text := Execute(r, "comment", v)
		rec.Title, rec.Body = e.Finding.Title, ledger.NewExcerpt(text, markdown.Cut(f.Body, limit), min(limit/8, maxCopiedWords))
		if limit < MinText || len(r.Marker.Mark(text, st)) <= r.Marker.Room() {
			return Comment{text, st, p}
		}
	}
}

// Entry cuts f so that one entry, which is stored as well as shown, fits a page.
func (r *Renderer) Entry(f *place.Finding, p place.Placement) *ledger.Entry {
	most := r.Marker.MaxBody / 3
	e := r.Shorten(f, p, most)
	if text := &e.Finding; len(text.Body)+len(text.Impact)+len(text.Advice)+len(e.Fix) > most {
		return r.Shorten(f, p, most/4)
	}
	return e
}

// Shorten copies what is shown of f, with each text at most limit bytes long.
func (r *Renderer) Shorten(f *place.Finding, p place.Placement, limit int) *ledger.Entry {
	e := &ledger.Entry{Finding: f.Finding, Reason: p.Reason, Unlinked: f.Unlinked}
	if p.Suggestion == nil {
		e.Fix = r.forge.Redact(plainFix(f))
	}
	shown := &e.Finding
	if len(f.Also) > 0 {
		shown.Body = markdown.Cut(shown.Body, limit/2) + "\n\n**Also reported here:** " + strings.Join(f.Also, "\n\n")
	}
	shown.Replacement, shown.Insert, shown.Edits, shown.Quote, shown.Snippet, shown.Fingerprint, shown.Tags = nil, "", nil, "", "", "", nil
	cut := func(text *string, limit int) {
		short := markdown.Cut(*text, limit)
		*text, e.Cut = short, e.Cut || len(*text) > limit
	}
	for _, text := range []*string{&shown.Body, &shown.Impact, &shown.Advice, &e.Fix} {
		cut(text, limit)
	}
	for _, text := range []*string{&shown.ID, &shown.Title, &shown.Category, &shown.Group, &shown.Rule} {
		cut(text, min(limit, 500))
	}
	if len(shown.HelpURL) > 2000 {
		shown.HelpURL = ""
	}
	if len(f.Labels) > 0 {
		shown.Labels = make(map[verdict.Label]string, len(f.Labels))
		for name, text := range f.Labels {
			cut(&text, min(limit, 2000))
			shown.Labels[name] = text
		}
	}
	return e
}
