package render

import (
	"fmt"
	"strings"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/encoding"
	"github.com/reviewpost/reviewpost/internal/markdown"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/review/view"
	"github.com/reviewpost/reviewpost/verdict"
)

// A Forge is what rendering needs of a call's session and its secrets.
type Forge struct {
	Permalink func(commit, path string, start, end int) string
	Redact    func(text string) string

	// HTML is true when the forge renders harmless tags.
	HTML bool
}

// A Renderer makes the bodies of one run on one pull request.
type Renderer struct {
	// Marker ends the bodies.
	Marker ledger.Writer

	layout Layout
	forge  Forge
	vars   map[string]string

	// inert remembers defused text, since fitting a page renders it several times.
	inert map[string]string
	err   error
}

// New returns a renderer whose templates see vars.
func New(layout Layout, forge Forge, marker ledger.Writer, vars map[string]string) (*Renderer, error) {
	t, err := layout.Templates.Clone()
	if err != nil {
		return nil, err
	}
	r := &Renderer{Marker: marker, layout: layout, forge: forge, vars: vars, inert: map[string]string{}}
	r.layout.Templates, r.layout.Policy.HTML = t.Funcs(r.funcs()), forge.HTML
	return r, nil
}

// Err returns the first failure of a template. Nothing rendered since may be posted.
func (r *Renderer) Err() error { return r.err }

// Redact masks this call's secrets, which an earlier one may not have known.
func (r *Renderer) Redact(text string) string { return r.forge.Redact(text) }

// LaysOutComments reports whether the host has its own layout for a thread's first
// comment. Other programs may read that, so none of it can be left out.
func (r *Renderer) LaysOutComments() bool {
	return r.layout.Templates.Lookup("comment").Tree != DefaultTemplates.Lookup("comment").Tree
}

// Block is what one of the named templates takes.
type Block interface {
	view.Finding | []view.Finding | view.Summary | view.Note | view.Announcement | view.Reply | view.Closed
}

// Execute runs the template of that name.
func Execute[T Block](r *Renderer, name string, data T) string {
	var b strings.Builder
	if err := r.layout.Templates.ExecuteTemplate(&b, name, data); err != nil && r.err == nil {
		r.err = &outcome.Error{Reason: outcome.ReasonInvalidArgument, Err: err}
	}
	return r.forge.Redact(strings.TrimRight(strings.TrimLeft(b.String(), "\n"), " \t\n"))
}

func (r *Renderer) folded(s string) string {
	if r.layout.ASCII {
		return encoding.FoldMarkdown(s)
	}
	return s
}

func (r *Renderer) text(s string) string {
	inert, ok := r.inert[s]
	if !ok {
		inert = strings.TrimRight(markdown.Defuse(r.folded(s), r.layout.Policy), "\n")
		r.inert[s] = inert
	}
	return inert
}

// TextWithin makes s inert in at most limit bytes. It cuts before defusing, which
// spares the work on the rest, and again after, since defusing adds bytes.
func (r *Renderer) TextWithin(s string, limit int) (inert string, cut bool) {
	inert = r.text(markdown.Cut(s, limit))
	return markdown.Cut(inert, limit), max(len(s), len(inert)) > limit
}

func (r *Renderer) line(s string) string { return markdown.DefuseLine(r.folded(s), r.layout.Policy) }

func (r *Renderer) escape(s string) string { return markdown.Escape(r.folded(s)) }

// Run completes the view of a run with what only the renderer knows.
func (r *Renderer) Run(v view.Run) view.Run {
	v.Failure = r.escape(v.Failure)
	v.Bot, v.Preamble, v.Vars = r.escape(r.Marker.Bot), r.folded(r.layout.Preamble), r.vars
	v.Footer = r.folded(r.layout.Footer)
	return v
}

// Reply renders an answer. The address is that of the thread, if the answer cannot go in it.
func (r *Renderer) Reply(a verdict.Action, address string) string {
	v := view.Reply{Do: a.Do, To: address, Vars: r.vars}
	v.Body, _ = r.TextWithin(a.Body, r.Marker.MaxBody/2)
	return Execute(r, "reply", v)
}

// Excerpt numbers the lines at an anchor and two on each side, for a person who
// reads the plan.
func (r *Renderer) Excerpt(a anchor.Anchor, diff *source.Diff) string {
	if len(a.Lines) == 0 {
		return ""
	}
	const around, most, width = 2, 12, 200
	at := source.Anchored(a).WithLines(max(a.Start()-around, a.End()-most-around, 1), a.End()+around)
	lines, _ := diff.HunkLines(at).At(at)
	var b strings.Builder
	for _, l := range lines {
		mark := ' '
		if a.Start() <= l.Number && l.Number <= a.End() {
			mark = '>'
		}
		fmt.Fprintf(&b, "%c %4d  %.*s\n", mark, l.Number, width, r.forge.Redact(l.Text))
	}
	return b.String()
}
