package verdict

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/reviewpost/reviewpost/verdict/internal/prose"
	"github.com/reviewpost/reviewpost/verdict/internal/tree"
)

// A model may put a finding, or say that it did not finish, under any key. This file goes
// over the values of an answer, and doubts each that it does not know to be harmless.

// A subject is what the keys above a value say that it is about.
type subject int

const (
	aboutAnything subject = iota
	aboutRun              // Metadata: any number or word is harmless.
	aboutScores           // Any number is harmless beside an approval, and otherwise a high one.
	aboutChange           // Descriptions and praise: so is any sentence that is not alarming.
	aboutFaults           // Only "none" is harmless.
	aboutGaps             // What was skipped or went wrong in the run. Only "none" is harmless, even beside findings.
)

// An audit judges values by what is known of the verdict that they stand beside.
type audit struct {
	summary string

	// complains says that there are findings other than praise, and reassures that the
	// decision or the summary speaks for the change.
	approves, complains, reassures bool

	// native says that the input is a plain native file, whose unknown keys may hold any number or
	// word. With byHost a program wrote it, and they may hold whatever tells of no trouble.
	native, byHost bool

	// values counts those seen so far, and remarkBytes the size of their remarks.
	values, remarkBytes int
}

// unexplained returns the first value within v that is not known to be harmless. An item
// of a list has the key of the list.
func (a *audit) unexplained(key string, v tree.Value, outer subject) (culprit tree.Value, found bool) {
	const mostValues = 50_000 // Keys are slow to match, and no model writes this many.
	if a.values++; a.values > mostValues {
		return v, !a.complains || a.approves
	}
	about := subjectOf(key, outer)
	switch {
	case v.Kind == tree.Null, settingsKey.matches(key), isSetAside(key, v):
	case v.Kind == tree.List && !v.First().Present():
		return v, partsReadKey.matches(key) && !a.complains
	case v.Kind == tree.List:
		for item := range v.Items() {
			if culprit, found = a.unexplained(key, item, about); found {
				return culprit, true
			}
		}
	case v.Kind == tree.Mapping:
		return a.unexplainedIn(key, v.Object(), about)
	default:
		return v, !a.isHarmless(key, v, about)
	}
	return v, false
}

func (a *audit) unexplainedIn(key string, o *tree.Object, about subject) (culprit tree.Value, found bool) {
	switch {
	case key != "" && o.Key() == "" && isEarlierFinding(o): // An item of a list.
		return o.Value, false
	case coversPart(o):
		return o.Value, true
	case key != "" && about < aboutChange && passes(o) && !o.Has(decisionKeys...) && !o.Has("approved", "findings", "issues", "comments"):
		about = aboutChange
	case !praiseKey.matches(key) && !a.complains && (about == aboutChange && o.Has("severity") || hasLines(o) && o.Has(pathKeys...)):
		about = aboutFaults
	}
	for inner, child := range o.All() {
		if culprit, found = a.unexplained(inner, child, about); found {
			return culprit, true
		}
	}
	return o.Value, false
}

func subjectOf(key string, outer subject) subject {
	isList := listKey.MatchString(keyWords(key))
	switch {
	case hasExtension(key), outer == aboutGaps:
		return outer
	case gapKey.matches(key):
		return aboutGaps
	case praiseKey.matches(key):
		return aboutChange
	case outer == aboutFaults, faultKey.matches(key), isList && !summaryKey.matches(key):
		return aboutFaults
	case descriptionKey.matches(key):
		return aboutChange
	case scoresKey.matches(key):
		return max(outer, aboutScores)
	case metadataKey.matches(key):
		return max(outer, aboutRun)
	}
	return outer
}

// isHarmless judges a flag, a number, a word or a remark.
func (a *audit) isHarmless(key string, v tree.Value, about subject) bool {
	text := strings.TrimSpace(v.Scalar())
	yes, isFlag := flagWords[bareWord(text)]
	part, whole, isShare := strings.Cut(text, "/")
	number, err := strconv.ParseFloat(strings.TrimSuffix(part, "%"), 64)
	switch {
	case isRemark(v):
		return a.isHarmlessRemark(key, text, about)
	case a.complains && about != aboutGaps && !completionKey.matches(key):
		return true // It may well be about the findings.
	case isFlag:
		return a.isHarmlessFlag(key, yes, about)
	case err == nil && isShare && partsReadKey.matches(key):
		return part == whole
	case err == nil:
		return a.isHarmlessNumber(key, number, about)
	}
	return saysNothing(text) || text == "[]" || a.isHarmlessWord(key, v, about)
}

func (a *audit) isHarmlessFlag(key string, yes bool, about subject) bool {
	switch {
	case badFlagKey.matches(key), gapKey.matches(key), rejectionKey.matches(key):
		return !yes
	case goodFlagKey.matches(key), completionKey.matches(key), approvalKey.matches(key):
		return yes
	case about >= aboutFaults:
		return !yes
	}
	return a.byHost || neutralFlagKey.matches(key) || !yes && presenceKey.matches(key)
}

func (a *audit) isHarmlessNumber(key string, n float64, about subject) bool {
	switch {
	case httpStatusKey.matches(key):
		return n == 0 || n == 200
	case n == 0:
		return !extentKey.matches(key) && about != aboutScores || about >= aboutFaults || riskKey.matches(key)
	case about >= aboutFaults:
		return false
	case riskKey.matches(key):
		return n <= 0.5 || 1 <= n && n <= 3 || 10 < n && n <= 30 // Low on a scale to 1, to 10 or to 100.
	case shareReadKey.matches(key):
		return n == 1 || n == 100
	case (scoreKey.matches(key) || about == aboutScores) && !a.approves:
		return 0.5 <= n && n <= 1 || 4 <= n && n <= 10 || n >= 50
	}
	return a.isExpected(key, about)
}

// isExpected reports whether a key may hold a number or a word that means nothing here.
func (a *audit) isExpected(key string, about subject) bool {
	return about != aboutAnything || a.native && !tellingKey.matches(key)
}

func (a *audit) isHarmlessWord(key string, v tree.Value, about subject) bool {
	text := strings.TrimSpace(v.Scalar())
	word := bareWord(text)
	rank := severityWords[rankWord(text)]
	switch {
	case about == aboutGaps:
		return false
	case isGoodWord(text):
		return true
	case about == aboutFaults:
		return fileKey.matches(key)
	case riskKey.matches(key):
		return rank == Low || rank == Medium && a.approves || word == "minimal" || word == "negligible"
	case summaryKey.matches(key):
		return a.isHarmlessRemark(key, text, about)
	case statusKey.matches(key), outcomeKey.matches(key):
		return about == aboutChange && slices.Contains(fileStatuses, word)
	case modeKey.matches(key):
		return slices.Contains(wholeModes, word)
	case scoreKey.matches(key):
		return slices.Contains([]string{"a", "b", "high", "veryhigh"}, word)
	case (fileKey.matches(key) || hasExtension(text)) && a.isExpected(key, about), anyNameKey.matches(key):
		return true
	case decisionOf(text) == RequestChanges, gapKey.matches(text):
		return false
	case nameKey.matches(key), about == aboutChange && v.Key() == "", prose.Reassures(text):
		return true
	}
	return (a.isExpected(key, about) || rank == Low) && prose.Reserved(keyWords(text)) == ""
}

func (a *audit) isHarmlessRemark(key, text string, about subject) bool {
	if a.remarkBytes += len(text); a.remarkBytes > mostProse {
		return a.complains && !a.approves
	}
	isSummary := summaryKey.matches(key) || reasoningKey.matches(key)
	switch {
	case about == aboutGaps:
		return false
	case text == a.summary, isGoodWord(text):
		return true // weighSummary judges the summary.
	case about == aboutFaults:
		return prose.Reassures(text)
	case a.complains && (isSummary || about != aboutAnything):
		return !a.approves || prose.Admission(text) == ""
	case about == aboutChange && !a.reassures && (summaryKey.matches(key) || keyWords(key) == "description" || keyWords(key) == "title"):
		return prose.Unsettled(text) == ""
	case about == aboutChange, about == aboutRun && (nameKey.matches(key) || unicode.IsDigit(rune(text[0]))):
		return prose.Alarming(text) == ""
	case isSummary && a.approves:
		return prose.Disapproving(text) == ""
	case isSummary:
		return prose.Unsettled(text) == ""
	case a.byHost && !a.complains:
		return prose.Alarming(text) == ""
	case a.complains:
		return prose.Reserved(text) == ""
	}
	return prose.Unexplained(text) == ""
}

// isGoodWord reports whether a decision, a status or a grade is known to be good.
func isGoodWord(text string) bool {
	word := bareWord(text)
	decision := cmp.Or(decisionOf(text), gradeWords[word])
	return decision == Approve || decision == Comment || slices.Contains(goodWords, word) || saysNothing(keyWords(text))
}

// isSetAside reports whether v lists or counts findings that the reviewer has decided not to report.
func isSetAside(key string, v tree.Value) bool {
	return setAsideKey.matches(key) && v.Kind != tree.Bool && v.Kind != tree.Text && !gapKey.matches(key)
}

// isEarlierFinding reports whether o says that it is a finding that has been dealt with.
func isEarlierFinding(o *tree.Object) bool {
	for key, v := range o.All() {
		if statusKey.matches(key) && endedKey.matches(v.Scalar()) || endedKey.matches(key) && flagWords[bareWord(v.Scalar())] {
			return true
		}
	}
	return false
}

// passes reports whether o is an item of a checklist that says that all is well.
func passes(o *tree.Object) bool {
	for key, v := range o.All() {
		if (statusKey.matches(key) || outcomeKey.matches(key)) && v.Kind == tree.Text && isGoodWord(v.Scalar()) || goodFlagKey.matches(key) && flagWords[bareWord(v.Scalar())] {
			return true
		}
	}
	return false
}

// coversPart reports whether o counts fewer files, or parts, as read than there are.
func coversPart(o *tree.Object) bool {
	read, total := 0, 0
	for key, v := range o.All() {
		switch n, _ := strconv.Atoi(v.Scalar()); {
		case n == 0:
		case partsReadKey.matches(key):
			read = n
		case partsKey.matches(key):
			total = n
		}
	}
	return 0 < read && read < total
}
