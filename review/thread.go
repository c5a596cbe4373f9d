package review

import (
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/actions"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/match"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/verdict"
)

// A Thread is a thread with what its marker and the code say about it. Its
// comments are without our markers.
type Thread struct {
	provider.Thread

	// Ours is true when this bot started the thread, and Replied when it answered in it.
	Ours    bool `json:"ours"`
	Replied bool `json:"replied"`

	// Unanswered is the id of the last comment that someone else wrote, unless this bot
	// has answered it. It suits [Poster.Answer].
	Unanswered string `json:"unanswered,omitempty"`

	// Bot is the name under which the account started the thread, if it did so
	// through this library.
	Bot string `json:"bot,omitempty"`

	// Open is false once the thread is resolved, or we have marked it as ended.
	Open bool `json:"open"`

	// CodeChanged is true when the lines under the thread are no longer as they
	// were. For other people's threads it is false unless the forge lets us tell.
	CodeChanged bool `json:"code_changed"`

	// These describe our finding, and are zero on any other thread, such as a summary.
	FindingID string           `json:"finding_id,omitempty"`
	Kind      verdict.Kind     `json:"kind,omitempty"`
	Severity  verdict.Severity `json:"severity,omitempty"`
	Blocks    bool             `json:"blocks,omitempty"`
	RunID     string           `json:"run_id,omitempty"`
	Tags      []string         `json:"tags,omitempty"`

	// Words is our finding's title and body without the layout around them. It is
	// empty when the marker does not say where they are.
	Words string `json:"-"`
}

func describeThreads(l *ledger.Ledger, inThreads []*match.Earlier, code *source.Code) []Thread {
	ours := match.ByThread(inThreads)
	answers := l.Ours.AnswersByThread()
	described := make([]Thread, len(l.Threads))
	for i, raw := range l.Threads {
		t := Thread{Thread: raw, Ours: l.Inherits(raw.Comments[0]), Replied: answers[raw.ID] != nil || slices.ContainsFunc(raw.Comments[1:], l.Inherits), Open: !raw.Resolved}
		if root := l.Root(&raw); root != nil {
			t.Bot, t.Ours = root.Bot, root.Bot == l.Bot
		}
		t.Comments, t.Unanswered = slices.Clone(raw.Comments), actions.Unanswered(&raw, answers[raw.ID], l.Self)
		for n, c := range t.Comments {
			t.Comments[n].Body = ledger.WithoutMarker(c.Body)
		}
		var e *match.Earlier
		if findings := ours[raw.ID]; findings != nil {
			e = findings[0]
			t.FindingID, t.Kind, t.Severity, t.Blocks, t.RunID, t.Tags = e.ID, e.Kind, e.Severity, e.Blocks, e.In.Run, e.Tags
			t.Open, t.Comments[0].Body = e.Open(), strings.TrimRight(e.In.Unnoted()+"\n\n"+e.In.Tail, "\n")
			if title, body, ok := e.OwnWords(); ok {
				t.Words = dedup.Text(&verdict.Finding{Title: title, Body: body})
			}
		}
		t.CodeChanged = raw.Path != "" && match.LinesChanged(&raw, e, code)
		described[i] = t
	}
	return described
}

// withAnswersInPlace adds to each thread the answers that had to be posted outside it.
func withAnswersInPlace(threads []Thread, l *ledger.Ledger) []Thread {
	index := ledger.ThreadsByID(l.Threads)
	for _, b := range l.Ours.WithRole(ledger.RoleAnswer) {
		if b.Answer == nil || b.Thread == nil || b.Thread.ID == b.Answer.Thread {
			continue
		}
		if i, ok := index[b.Answer.Thread]; ok {
			t := &threads[i]
			// It follows as many comments of others as had been written by then.
			at, heard := len(t.Comments), 0
			for n, c := range t.Comments {
				if !c.Author.Is(l.Self) {
					if heard++; heard == b.Answer.Heard+1 {
						at = max(n, 1)
					}
				}
			}
			t.Comments = slices.Insert(t.Comments, at, threads[index[b.Thread.ID]].Comments[0])
		}
	}
	return threads
}
