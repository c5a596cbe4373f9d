package reword

import (
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/match"
	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/verdict"
)

// Fold returns the board with the rewordings that the reviewer claims, and those of the
// matcher's answers that the code bears out. Two findings of one verdict are two
// problems, so only the weightier can reword a given original.
func Fold(answers Answers, b *match.Board, want *place.Wanted, l *ledger.Ledger, code *source.Code) *match.Board {
	b = b.StillReported()
	b.FoldSecondClaims(want.Findings)
	if keepClaimedFolds(b, want.Findings, l); len(answers) == 0 {
		return b
	}
	threads := ledger.ThreadsByID(l.Threads)
	ours := rewordable(b, want.Actions, threads, l)
	taken := map[candidate]bool{}
	for _, f := range want.Ranked(want.Placements()) {
		c, answered := answers[f.Index]
		row := &b.Rows[f.Index]
		if !answered || taken[c] || row.Thread != nil || row.Original != nil {
			continue
		}
		// One that has counted as a finding of ours does not become part of another.
		countsAlready := row.Entry != nil && row.Entry.RewordsTheirs()
		if e := ours[c.findingID]; e != nil && !countsAlready && mayReword(f, e, code) {
			e.RewordedBy, row.Original = f, &match.Original{Ours: e, URL: e.In.URL}
		} else if i, exists := threads[c.threadID]; exists && mayRewordTheirs(f, l.Root(&l.Threads[i]), code) {
			row.Original = &match.Original{Theirs: &l.Threads[i], URL: l.Threads[i].Comments[0].URL}
		}
		taken[c] = row.Original != nil
	}
	return b
}

// keepClaimedFolds leaves a finding under someone else's thread when the reviewer names
// it with same_as, though its new words may not resemble that thread.
func keepClaimedFolds(b *match.Board, findings []*place.Finding, l *ledger.Ledger) {
	var open map[string]*provider.Thread
	for _, f := range findings {
		row := &b.Rows[f.Index]
		if row.Thread != nil || row.Entry == nil || f.SameAs != row.Entry.ID || !row.Entry.RewordsTheirs() {
			continue
		}
		if open == nil {
			open = map[string]*provider.Thread{}
			for _, t := range OthersThreads(l) {
				open[t.Comments[0].URL] = t
			}
		}
		if t := open[row.Entry.Rewords]; t != nil {
			row.Original = &match.Original{Theirs: t, URL: row.Entry.Rewords}
		}
	}
}

// rewordable indexes by id our findings that the verdict neither repeats nor calls fixed.
// What it calls fixed is not what it reports, however alike the words.
func rewordable(b *match.Board, actions []verdict.Action, threads map[string]int, l *ledger.Ledger) map[string]*match.Earlier {
	calledFixed := map[string]bool{}
	for _, a := range actions {
		if a.Do.Effect().Ends != verdict.EndedFixed {
			continue
		}
		if i, isThread := threads[a.Thread]; isThread {
			a.Thread = l.Threads[i].ID
		}
		calledFixed[a.Thread] = true
	}
	ours := map[string]*match.Earlier{}
	for _, e := range slices.Concat(b.Entries, b.Threads) {
		if e.ID != "" && e.By == nil && !calledFixed[e.ID] && (e.Home != match.InThread || !calledFixed[e.In.Thread.ID]) {
			ours[e.ID] = e
		}
	}
	return ours
}

// mayReword overrules the matcher, which sees no code, on a finding of our own.
func mayReword(f *place.Finding, e *match.Earlier, code *source.Code) bool {
	otherCode := f.Key.Code != e.Key.Code
	rewritten := otherCode && f.Key.Code != 0 && e.Key.Code != 0
	switch {
	case e.Stuck:
		return false
	case otherCode && f.Linter:
		// A linter that says the same of other code has found something else.
		return false
	case f.Key.Text == e.Key.Text && !rewritten:
		// Pairing has placed the same words elsewhere.
		return false
	case !e.Open() && !sameCode(e, f.Key, code):
		return false
	}
	return mayBeOneProblem(f, e, code)
}

// mayRewordTheirs overrules the matcher on another bot's finding. Root is nil for a person's thread.
func mayRewordTheirs(f *place.Finding, root *ledger.Body, code *source.Code) bool {
	if root == nil {
		return true
	}
	e := &match.Earlier{Record: root.Records[0], Stored: &root.Records[0], In: root, File: f.Path}
	return mayBeOneProblem(f, e, code)
}

func mayBeOneProblem(f *place.Finding, e *match.Earlier, code *source.Code) bool {
	return !differInRule(f, e) && !onNewCode(f, e, code) && !onIdenticalCodeElsewhere(f, e, code)
}

// onIdenticalCodeElsewhere reports whether f is on a copy of the lines of e, which are still there too.
func onIdenticalCodeElsewhere(f *place.Finding, e *match.Earlier, code *source.Code) bool {
	if f.Key.Code == 0 || f.Key.Code != e.Key.Code || !f.Key.Twins {
		return false
	}
	now, _ := match.Locate(e, code)
	return !now.Overlaps(f.Place())
}

func differInRule(f *place.Finding, e *match.Earlier) bool {
	switch {
	case f.Rule == "":
		return false
	case e.IsFromFirstRelease():
		// The first markers do not store the rule, but every layout shows it.
		return !strings.Contains(e.In.Visible, f.Rule)
	}
	return e.Rule != "" && e.Rule != ledger.RuleName(f.Rule)
}

// onNewCode reports whether f is on lines that were written after e was reported,
// other than in the place of its own.
func onNewCode(f *place.Finding, e *match.Earlier, code *source.Code) bool {
	is, was := f.Place(), e.Place()
	if code.IsHead(e.Head) || !is.HasLines() || is.Side == source.OldSide || f.Key.Code != 0 && f.Key.Code == e.Key.Code && !f.Key.Twins {
		return false
	}
	change := e.ChangeTo(f.Commit, f.Path, code)
	if change == nil || !change.IsNew(is) {
		return false
	}
	now, replaced := change.Follow(was)
	return !was.HasLines() || !replaced || !now.Overlaps(is)
}

// sameCode reports whether e is about the code that key was made from, or about
// lines that are still as they were.
func sameCode(e *match.Earlier, key dedup.Key, code *source.Code) bool {
	if e.Path == "" || key.Code != 0 && key.Code == e.Key.Code {
		return true
	}
	_, edited := match.Locate(e, code)
	return !edited
}
