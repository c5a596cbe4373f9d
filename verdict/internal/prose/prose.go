// Package prose judges the words of a reviewer that lists no findings. Text goes
// in. Out comes a sentence that keeps the review from counting as clean, or "" if
// there is none.
//
// The tests go from strict to lenient. [Unexplained] and [Unsettled] accept only what
// they know to be harmless. The others are for text that may be in any language, such
// as the summary of an approval, and accept all but what they know to be bad.
package prose

import "strings"

// Unexplained returns a sentence that is not known to be harmless. An unknown one
// passes if a later one concludes that all is well.
func Unexplained(text string) string {
	var open string
	for s := range sentences(text) {
		switch t := s.tone(); {
		case t == reserved:
			return s.written
		case t == allClear:
			open = ""
		case t <= unknown && open == "":
			open = s.written
		}
	}
	return open
}

// Unsettled is [Unexplained] for a summary, in which one sentence that describes or
// favours the change may stand for the unknown ones, wherever they are.
func Unsettled(text string) string {
	if s := Reserved(text); s != "" || has(text, describes) {
		return s
	}
	return Unexplained(text)
}

// Reserved returns a sentence that denies, doubts, advises or names a fault. One that
// only tells what the change does passes if another says that all is well.
func Reserved(text string) string {
	worst := hedged
	if has(text, allClear) {
		worst = reserved
	}
	return first(text, func(s sentence) bool { return s.tone() <= worst })
}

// Reassures reports whether text speaks well of the change, and says nothing else of weight.
func Reassures(text string) bool { return has(text, favours) && Unexplained(text) == "" }

// Disapproving returns what an approval's summary cannot say: what is [Alarming], a call
// for a change, or a word of failure in a text that has no good word for the change.
func Disapproving(text string) string {
	commended := first(text, sentence.commends) != ""
	return first(text, func(s sentence) bool {
		return s.alarms() || !softener.MatchString(s.words) && (demand.MatchString(s.claim()) || !commended && setback.MatchString(s.claim()))
	})
}

// Alarming returns an [Admission], or a sentence that reports a fault.
func Alarming(text string) string { return first(text, sentence.alarms) }

// Admission returns a sentence by which the reviewer forbids the merge, or says that it
// did not review the whole change.
func Admission(text string) string { return first(text, sentence.admits) }

// SawNoDiff returns the words by which a model's reasoning says that it lacked the diff.
func SawNoDiff(reasoning string) string {
	return noDiff.FindString(plainMarks.Replace(strings.ToLower(reasoning)))
}

// has reports whether a sentence of text has at least the given tone.
func has(text string, least tone) bool {
	return first(text, func(s sentence) bool { return s.tone() >= least }) != ""
}

func first(text string, test func(sentence) bool) string {
	for s := range sentences(text) {
		if test(s) {
			return s.written
		}
	}
	return ""
}
