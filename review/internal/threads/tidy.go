package threads

import (
	"slices"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/review/internal/step"
)

// Tidied is the plan for clearing up after races and faults.
type Tidied struct {
	step.List

	// Openers holds the first comments of the threads that stay.
	Openers ledger.Bodies

	// DraftInTheWay is true when someone's unpublished review bars ours.
	DraftInTheWay bool
}

// ClearDraft discards an unpublished review that a crash of ours left behind. One
// that holds anything else is someone's work, and bars us from reviewing.
func ClearDraft(l *ledger.Ledger, fb *step.Feedback) Tidied {
	t := Tidied{Openers: l.Ours.Openers(), DraftInTheWay: fb.DraftInTheWay}
	if d := l.Draft; d != nil && !t.DraftInTheWay {
		foreign := slices.ContainsFunc(d.Bodies, func(body string) bool {
			p := ledger.Parse(body)
			return p == nil || p.Bot != l.Bot || p.Tail != ""
		})
		t.DraftInTheWay = foreign || !t.Add(&step.Step{ID: step.Discard(d), Kind: step.KindDiscardDraft}, fb)
	}
	if t.DraftInTheWay {
		t.Note(outcome.ReasonDraftExists)
	}
	return t
}

// Tidy is ClearDraft, and also deletes the copies and misplaced threads that nobody
// has answered, and repairs bodies that were garbled on their way.
func Tidy(l *ledger.Ledger, code *source.Code, fb *step.Feedback) Tidied {
	t := ClearDraft(l, fb)
	deleted := map[*ledger.Body]bool{}
	for _, b := range needlessThreads(t.Openers, l.Capabilities, code, fb) {
		deleted[b] = t.Add(step.On(b.Thread, step.KindDelete), fb)
	}
	t.Openers = slices.DeleteFunc(t.Openers, func(b *ledger.Body) bool { return deleted[b] })

	for _, b := range doubledBodies(l.Ours) {
		t.Add(step.Drop(b, step.Repeated, l.Capabilities, ledger.NewWriter(l, code.Head, "")), fb)
	}
	for _, b := range l.Ours {
		if body := ungarbled(b, l.Capabilities, fb); body != "" && !deleted[b] {
			t.Add(step.Edit(step.Repair(b), b, body), fb)
		}
	}
	return t
}

// needlessThreads returns those without replies that are misplaced, or that show
// only what another thread does. Of several copies an answered one stays, or else
// the oldest.
func needlessThreads(openers ledger.Bodies, caps provider.Capabilities, code *source.Code, fb *step.Feedback) ledger.Bodies {
	type identity struct {
		key                      dedup.Key
		variant, since, succeeds string
		at                       source.Place
	}
	shown, needed := map[identity]bool{}, map[*ledger.Body]bool{}
	for _, answered := range []bool{true, false} {
		for _, b := range openers {
			if answered != (len(b.Thread.Comments) > 1 || b.Tail != "" || b.Thread.Resolved) {
				continue
			}
			for _, rec := range b.Records {
				if id := (identity{rec.Key, rec.Variant, rec.Since, rec.Succeeds, rec.Place()}); !shown[id] && !misplaced(&rec, b.Thread, caps, code, fb) {
					shown[id], needed[b] = true, true
				}
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(openers), func(b *ledger.Body) bool { return needed[b] || len(b.Thread.Comments) > 1 || b.Tail != "" })
}

// misplaced reports whether a thread sits on other code than was meant: the forge
// took the wrong line, or read the right one against a commit pushed just then.
func misplaced(rec *ledger.Record, t *provider.Thread, caps provider.Capabilities, code *source.Code, fb *step.Feedback) bool {
	meant := rec.Intended
	if meant == nil {
		return false
	}
	startedAtHead := code.IsHead(rec.Since)
	otherCode := t.Code != "" && source.LineFingerprint(t.Code) != meant.Code
	switch {
	case startedAtHead && fb.Pushed == "":
		return !t.Outdated && source.Under(t).LastLine() != rec.Place().WithLines(meant.Line, meant.Line)
	case caps.PinsComments && rec.Side == source.OldSide:
		return otherCode
	case caps.PinsComments && (otherCode || startedAtHead && !fb.Existed[t.ID] && code.Patch.Head == ""):
		// A diff that does not name its head may have been read just after a push.
		line, ok := code.File(rec.Since, rec.Path).At(rec.Place().WithLines(meant.Line, meant.Line))
		return ok && source.LineFingerprint(line[0].Text) != meant.Code
	case caps.PinsComments, rec.Side == source.OldSide:
		return false
	case t.Code != "":
		return otherCode
	case startedAtHead && !fb.Existed[t.ID]:
		// The forge does not say which side of the push the thread is from.
		line, ok := code.File(fb.Pushed, rec.Path).At(rec.Place().WithLines(meant.Line, meant.Line))
		return !ok || source.LineFingerprint(line[0].Text) != meant.Code
	}
	return false
}

// doubledBodies returns the replies, reports and announcements that a race or a
// resend doubled. A copy stays if it alone shows some finding.
func doubledBodies(ours ledger.Bodies) ledger.Bodies {
	type identity struct {
		role ledger.Role
		page int
		of   string
	}
	sameFinding := func(a, b ledger.Record) bool { return a.Key == b.Key && a.Path == b.Path }
	first := map[identity]*ledger.Body{}
	var doubled ledger.Bodies
	for _, b := range ours {
		id := identity{b.Role, b.Page, ledger.MarkerLine(b.Raw)}
		switch {
		case b.Role == ledger.RoleReport:
			id.of = b.Run
		case b.Answer != nil:
			id.of = b.Answer.Action
		case b.Role == ledger.RoleFindings, b.Role == ledger.RoleSummary, b.Thread == nil:
			continue
		}
		if kept := first[id]; kept == nil {
			first[id] = b
		} else if slices.EqualFunc(kept.Records, b.Records, sameFinding) {
			doubled = append(doubled, b)
		}
	}
	return doubled
}

// ungarbled returns what a garbled body was meant to be, or "".
func ungarbled(b *ledger.Body, caps provider.Capabilities, fb *step.Feedback) string {
	switch sent := fb.SentAs(b); {
	case sent != "" && !ledger.SameText(sent, b.Raw):
		return sent
	case b.Thread != nil || caps.EditReview:
		return b.Ungarbled
	}
	return ""
}
