package providertest

import (
	"errors"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/suggest"
)

// Each fix has a file to itself, so that applying one leaves the others current.
var fixes = []struct {
	path, content string
	fix           suggest.Fix

	// mayDemote marks a fix that some dialect cannot apply exactly.
	mayDemote bool
}{
	{path: "plain.txt", content: "one\ntwo\nthree\n", fix: suggest.Fix{Start: 2, End: 2, Text: "2"}},
	{path: "emoji.txt", content: "one\nsmile 🙂 é 👩‍💻 end\nthree\n", fix: suggest.Fix{Start: 2, End: 2, Text: "grin 😀 é"}},
	{path: "crlf.txt", content: "one\r\ntwo\r\nthree\r\n", fix: suggest.Fix{Start: 2, End: 2, Text: "2"}},
	{path: "crlf-grown.txt", content: "one\r\ntwo\r\nthree\r\n", fix: suggest.Fix{Start: 2, End: 2, Text: "2\n2.5"}, mayDemote: true},
	{path: "last.txt", content: "one\ntwo\n", fix: suggest.Fix{Start: 2, End: 2, Text: "2\n3"}},
	{path: "unended.txt", content: "one\ntwo", fix: suggest.Fix{Start: 2, End: 2, Text: "2"}},
	{path: "unended-cut.txt", content: "one\ntwo\nthree", fix: suggest.Fix{Start: 3, End: 3}, mayDemote: true},
	{path: "cut.txt", content: "one\ntwo\nthree\n", fix: suggest.Fix{Start: 2, End: 2}},
	{path: "cut-first.txt", content: "one\ntwo\nthree\n", fix: suggest.Fix{Start: 1, End: 2}},
	{path: "insert.txt", content: "one\nthree\n", fix: suggest.Fix{Start: 2, End: 1, Text: "two"}},
	{path: "append.txt", content: "one\ntwo\n", fix: suggest.Fix{Start: 3, End: 2, Text: "three"}},
	{path: "range.txt", content: "one\n\ttwo\n\n\tfour\nfive\n", fix: suggest.Fix{Start: 2, End: 4, Text: "\t2\n\n\n\t4"}},
	{path: "fence.md", content: "one\ntwo\n", fix: suggest.Fix{Start: 1, End: 1, Text: "```sh\nls\n```"}, mayDemote: true},
	{path: movedPath, fix: suggest.Fix{Start: 11, End: 12, Text: "context, replaced"}},
}

func checkSuggestions(s *suite) {
	s.need(s.extras.ApplySuggestion != nil, "Extras.ApplySuggestion")
	base, head := usualFiles()
	for _, f := range fixes {
		if f.content != "" {
			head[f.path] = f.content
		}
	}
	s.open(base, head)
	s.need(s.caps.Suggestions != suggest.None, "Capabilities.Suggestions")

	var comments []provider.NewComment
	intended := map[string]string{}
	for _, f := range fixes {
		f.fix.Exact = true
		offer, err := suggest.Offer(s.anchors, f.path, f.fix, s.caps.Suggestions)
		_, demoted := errors.AsType[suggest.Demotion](err)
		// GitLab's fence carries its own range; the others take the thread's.
		narrowed := len(offer.Anchor.Lines) > 1 && !s.caps.Ranges && s.caps.Suggestions != suggest.GitLab
		if demoted && f.mayDemote || narrowed {
			continue
		}
		s.must("offer the fix to "+f.path, err)
		want, err := suggest.Apply([]byte(head[f.path]), f.fix)
		s.must("apply the fix to "+f.path, err)
		intended[f.path] = string(want)
		body := "A fix to " + f.path + "\n\n" + offer.Fence + "\n\nText after it."
		comments = append(comments, provider.NewComment{Commit: s.pr.Head, Anchor: offer.Anchor, Body: body})
	}

	for _, t := range s.post(comments...) {
		got, err := s.session().ReadFile(s.Context(), s.extras.ApplySuggestion(s.pr, t), t.Path)
		if want := intended[t.Path]; err != nil || string(got) != want {
			s.Errorf("the suggestion turned %s into %q (%v), want %q", t.Path, got, err, want)
		}
	}
}
