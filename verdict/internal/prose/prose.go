// Package prose judges the words of a reviewer that lists no findings. Text goes
// in. Out comes the first sentence that keeps the review from counting as clean,
// or "" if there is none.
//
// [Unexplained] and [Unsettled] accept only the sentences that they know to be
// harmless. [Alarming] and [Admission] are for text that may say anything, such as
// the summary of an approval, and accept all but the sentences that they know to be bad.
package prose

import (
	"iter"
	"strings"
)

// A tone is what a sentence does.
type tone int

const (
	unknown   tone = iota
	reserved       // It denies, doubts, advises or names a fault.
	hedged         // It tells what the change does, in words that could also name a fault.
	smallTalk      // It hands over the answer, or tells what the reviewer did.
	describes      // It tells what the change does.
	favours        // It says something good of a part.
	allClear       // It says that the whole is good.
)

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
		case (t == unknown || t == hedged) && open == "":
			open = s.written
		}
	}
	return open
}

// Unsettled is [Unexplained] for a summary, in which one harmless sentence may stand
// for the unknown ones, wherever they are.
func Unsettled(text string) string {
	if s := Reserved(text); s != "" {
		return s
	}
	for s := range sentences(text) {
		if s.tone() >= describes {
			return ""
		}
	}
	return Unexplained(text)
}

// Reserved returns a sentence that denies, doubts, advises or names a fault.
func Reserved(text string) string {
	var open string
	concluded := false
	for s := range sentences(text) {
		switch s.tone() {
		case reserved:
			return s.written
		case hedged:
			open = s.written
		case allClear:
			concluded = true
		}
	}
	if concluded {
		return ""
	}
	return open
}

// Reassures reports whether text speaks well of the change, and says nothing else of weight.
func Reassures(text string) bool {
	return Reserved(text) == "" && first(text, func(s sentence) bool { return s.tone() >= favours }) != ""
}

// Admission returns a sentence by which the reviewer forbids the merge, or says that it
// did not review the whole change.
func Admission(text string) string { return first(text, sentence.admits) }

// Alarming returns an [Admission], or a sentence that reports a grave fault.
func Alarming(text string) string { return first(text, sentence.alarms) }

func first(text string, test func(sentence) bool) string {
	for s := range sentences(text) {
		if test(s) {
			return s.written
		}
	}
	return ""
}

type sentence struct {
	written string

	// words are the sentence in lower case, without its code, its markup and the
	// phrases that only sound bad. "No issues" and the like have become "lgtm".
	words string
}

func sentences(text string) iter.Seq[sentence] {
	return func(yield func(sentence) bool) {
		for _, written := range oneSentence.FindAllString(text, -1) {
			s := sentence{written: strings.TrimSpace(written)}
			s.words = strings.NewReplacer("’", "'", "*", "", "_", " ").Replace(strings.ToLower(codeOrTag.ReplaceAllString(written, " ")))
			s.words = denial.ReplaceAllStringFunc(s.words, func(phrase string) string {
				switch {
				case notOfFaults.MatchString(phrase):
					return phrase
				case ofOtherFaults.MatchString(phrase):
					return " "
				}
				return " lgtm "
			})
			s.words = strings.Trim(innocent.ReplaceAllString(s.words, " "), " \t\r\n#>|•-")
			if !yield(s) {
				return
			}
		}
	}
}

func (s sentence) tone() tone {
	switch {
	case contrast.MatchString(s.words), s.alarms():
		return reserved
	case signOff.MatchString(s.words) && !offerToFix.MatchString(s.words):
		return smallTalk
	case !reservation.MatchString(topic.ReplaceAllString(s.words, " ")):
	case description.MatchString(s.words):
		return hedged
	default:
		return reserved
	}
	// A harmless clause must not carry an unknown one, unless it is the conclusion.
	best, known := unknown, true
	for _, clause := range clauseBreak.Split(label.ReplaceAllString(s.words, "$1"), -1) {
		t := toneOfClause(clause)
		best, known = max(best, t), t == allClear || known && t != unknown
	}
	switch {
	case best < allClear && heading.MatchString(s.written):
		return smallTalk
	case !known:
		return unknown
	}
	return best
}

func toneOfClause(words string) tone {
	switch said := topic.ReplaceAllString(words, " "); {
	case goodWhole.MatchString(said):
		return allClear
	case goodPart.MatchString(words):
		return favours
	case description.MatchString(words) && !removal.MatchString(said):
		return describes
	case handover.MatchString(words), stockWords.MatchString(words), leadIn.MatchString(words):
		return smallTalk
	}
	return unknown
}

// claim is the part of s that speaks of the change as it is now. A sentence that
// tells what the change does or cures may name any fault, until it turns.
func (s sentence) claim() string {
	if !description.MatchString(s.words) && !cure.MatchString(s.words) {
		return topic.ReplaceAllString(s.words, " ")
	}
	if at := contrast.FindStringIndex(s.words); at != nil {
		return topic.ReplaceAllString(s.words[at[0]:], " ")
	}
	return ""
}

func (s sentence) admits() bool {
	claim := s.claim()
	return veto.MatchString(s.words) || apology.MatchString(s.words) || unfinished.MatchString(claim) ||
		theReview.MatchString(claim) && shortfall.MatchString(claim)
}

func (s sentence) alarms() bool {
	claim := s.claim()
	return s.admits() || objection.MatchString(s.words) || graveFault.MatchString(claim) || contrast.MatchString(claim) && demand.MatchString(claim)
}
