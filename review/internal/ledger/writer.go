package ledger

import (
	"encoding/json"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/internal/markdown"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/verdict"
)

// A Writer ends text with this bot's marker.
type Writer struct {
	Bot     string
	Style   dedup.MarkerStyle
	MaxBody int

	// Head, Run and Format go into each new stamp.
	Head, Run string
	Format    verdict.Format
}

// NewWriter returns a writer for the forge and the bot that l was read for.
func NewWriter(l *Ledger, head, run string) Writer {
	w := Writer{Bot: l.Bot, MaxBody: l.Capabilities.MaxBody, Head: head, Run: run}
	if !l.Capabilities.HTML {
		w.Style = dedup.LinkDefinition
	}
	return w
}

// Stamp returns the stamp of a new body.
func (w Writer) Stamp(r Role, records ...Record) Stamp {
	return Stamp{Role: r, Head: w.Head, Run: w.Run, Format: w.Format, Records: records}
}

// Room is how long a body may be when it is measured. The rest of MaxBody stays
// free for what comes later: a count that gains digits, the note on an ended thread.
func (w Writer) Room() int { return w.MaxBody - min(w.MaxBody/8, 2048) }

// Mark returns text with its marker, however long that is.
func (w Writer) Mark(text string, st Stamp) string {
	st.Text = source.Fingerprint(text)
	data, _ := json.Marshal(st) // a stamp holds nothing that can fail
	return dedup.Mark(text, dedup.Marker{Bot: w.Bot, Data: data}, w.Style)
}

// Seal is Mark for a body that is to be sent: it cuts the text to what the forge takes.
func (w Writer) Seal(text string, st Stamp) string {
	body := w.Mark(text, st)
	if excess := len(body) - w.MaxBody; excess > 0 {
		return w.Mark(markdown.Cut(text, max(0, len(text)-excess)), st)
	}
	return body
}

// MostThatFit returns the largest n up to limit for which compose(n) has room.
//
// Composing a body is costly, and its size is nearly linear in n, so each guess
// extends the line through the last two. Starting low keeps the cost that of one
// body, however large the limit.
func (w Writer) MostThatFit(limit int, compose func(n int) string) int {
	const mostGuesses = 6
	room := w.Room()
	fit, over := 0, limit+1
	lastN, lastSize := 0, 0
	for n, guesses := min(limit, 32), 0; over-fit > 1; guesses++ {
		size := len(compose(n))
		if size <= room {
			fit = n
		} else {
			over = n
		}
		next := (fit + over) / 2
		if guesses < mostGuesses && (size-lastSize)*(n-lastN) > 0 {
			next = n + (room-size)*(n-lastN)/(size-lastSize)
		}
		lastN, lastSize, n = n, size, min(max(next, fit+1), over-1, 16*n)
	}
	return fit
}
