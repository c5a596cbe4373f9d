package suggest

import "strings"

// A Demotion is the reason that a fix is shown as plain code. Its value is a
// stable code for results and logs.
type Demotion string

// The demotions.
const (
	// Unsupported means that the forge has no suggestions, or none for this range.
	Unsupported Demotion = "unsupported"
	// RangeNarrowed means that no thread can cover all of the fix's lines.
	RangeNarrowed Demotion = "range_narrowed"
	// NoChange means that the lines already read that way.
	NoChange Demotion = "no_change"
	// Overlaps means that another suggestion covers some of the same lines. It
	// is for callers to use: [Offer] sees one fix at a time.
	Overlaps Demotion = "overlaps"
	// Garbled means that the text was decoded in the wrong code page.
	Garbled Demotion = "garbled"
	// Elided means that a placeholder such as "// ..." stands in for code.
	Elided Demotion = "elided"
	// BotCommand means that a bot might obey one of the lines.
	BotCommand Demotion = "bot_command"
	// BidiControl means that the fix adds characters that reorder what is shown.
	BidiControl Demotion = "bidi_control"
	// LostIndentation means that the text lacks the indentation of the code
	// around it, and that there is more than one way to put it back.
	LostIndentation Demotion = "lost_indentation"
	// Markup means that the text has a fence, line numbers, a diff's marks or
	// escapes that may or may not be part of the code.
	Markup Demotion = "markup"
	// RepeatsNeighbours means that the text has lines from outside its range,
	// which applying it would double.
	RepeatsNeighbours Demotion = "repeats_neighbours"
	// Incomplete means that the text is cut short, or unbalances the brackets.
	Incomplete Demotion = "incomplete"
	// TooLong means that the fix is too large for a comment, as on a minified line.
	TooLong Demotion = "too_long"
	// Inexact means that the forge might not write the intended bytes, or that
	// the text may be meant for only a part of its lines.
	Inexact Demotion = "inexact"
)

func (d Demotion) Error() string {
	return "not offered as a suggestion: " + strings.ReplaceAll(string(d), "_", " ")
}
