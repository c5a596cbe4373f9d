package prose

import (
	"iter"
	"strings"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
)

// A tone is what a sentence does. The later ones say more in the change's favour.
type tone int

const (
	reserved  tone = iota // It denies, doubts, advises or names a fault.
	hedged                // It tells what the change does, in words that could also name a fault.
	unknown               // It is none of the others.
	smallTalk             // It hands over the answer, or tells what the reviewer did.
	describes             // It tells what the change does.
	favours               // It says something good of a part.
	allClear              // It says that the whole is good.
)

type sentence struct {
	written string

	// words are the sentence in lower case, without its code, its markup and the
	// phrases that only sound bad. "No issues" and the like have become "lgtm".
	words string
}

var (
	oneSentence = lazyregexp.New(`(?:[^.!?。！？\n]|[.!?]+[^\s.!?])+[.!?。！？]*`)

	// notWords matches a code span, a tag or a file's name.
	notWords = anyOf("`[^`]*`", `</?[A-Za-z_]+>|<!--|-->|<\|\w+\|>`, `[\w/-]*\w\.[a-z]\w{0,3}\b`)

	plainMarks = strings.NewReplacer("’", "'", "*", "", "_", " ")

	// noPraise matches good words that are negated, or that only repeat the decision.
	noPraise = lazyregexp.New(`(n't|\b(not|never))( \w+){1,2}|\bapprov\w+`)

	// label matches the start of "Security: looks fine".
	label       = lazyregexp.New(`^(?:\S+ ){0,2}\S+: (.)`)
	andSubject  = lazyregexp.New(` (?:and|so) (it|they|this|that|there|then|\w+(?:s|ed) (?:the|an?|every)) `)
	clauseBreak = lazyregexp.New(`[:;—–,] | - | so `)

	// An aside needs no tone of its own. It is a reason, or a short item of a list.
	reason        = lazyregexp.New(`^(since|as) `)
	listItem      = lazyregexp.New(`^((and|or|with|including) +)?(\S+ +){0,3}\S*$`)
	pronounOrVerb = lazyregexp.New(`^(it|they|this|that|there|then|\w+(s|ed) (the|an?|every)) |^(\S+ ){1,3}(is|are|was|were|has|have) \S+$`)
)

func sentences(text string) iter.Seq[sentence] {
	return func(yield func(sentence) bool) {
		for _, written := range oneSentence.FindAllString(text, -1) {
			words := plainMarks.Replace(strings.ToLower(notWords.ReplaceAllString(written, " ")))
			words = innocent.ReplaceAllString(denial.ReplaceAllStringFunc(words, reword), " ")
			if !yield(sentence{strings.TrimSpace(written), strings.Trim(words, " \t\r\n#>|•-")}) {
				return
			}
		}
	}
}

// reword gives what a denial amounts to.
func reword(denial string) string {
	switch {
	case badNews.MatchString(denial):
		return denial
	case exceptSome.MatchString(denial):
		return " "
	}
	return " lgtm "
}

func withoutTopic(words string) string { return topic.ReplaceAllString(words, " ") }

func (s sentence) tone() tone {
	switch {
	case contrast.MatchString(s.words), s.alarms():
		return reserved
	case signOff.MatchString(s.words) && !offerToFix.MatchString(s.words):
		return smallTalk
	case foreignReservation.MatchString(s.words):
		return reserved
	case !reservation.MatchString(withoutTopic(s.words)):
		return s.toneOfClauses()
	case description.MatchString(s.words):
		return hedged
	}
	return reserved
}

// toneOfClauses lets no harmless clause carry an unknown one, unless it is the conclusion.
func (s sentence) toneOfClauses() tone {
	best, known := unknown, true
	for i, clause := range clauseBreak.Split(andSubject.ReplaceAllString(label.ReplaceAllString(s.words, "$1"), ", $1 "), -1) {
		t := toneOfClause(clause)
		isAside := i > 0 && (reason.MatchString(clause) || listItem.MatchString(clause) && !pronounOrVerb.MatchString(clause))
		best, known = max(best, t), t == allClear || known && (t != unknown || isAside)
	}
	switch {
	case best < allClear && (heading.MatchString(s.written) || beforeColon.MatchString(s.words) && !english.MatchString(s.words)):
		return smallTalk
	case !known:
		return unknown
	}
	return best
}

func toneOfClause(words string) tone {
	switch said := withoutTopic(words); {
	case goodWhole.MatchString(said):
		return allClear
	case goodPart.MatchString(words):
		return favours
	case strings.TrimSpace(words) != "" && description.MatchString(words) && !removal.MatchString(said):
		return describes
	case handover.MatchString(words):
		return smallTalk
	}
	return unknown
}

// claim is the part of s that speaks of the change as it is now. A sentence that
// tells what the change does or cures may name any fault, until it turns.
func (s sentence) claim() string {
	if !description.MatchString(s.words) && !cure.MatchString(s.words) {
		return withoutTopic(s.words)
	}
	if at := contrast.FindStringIndex(s.words); at != nil {
		return withoutTopic(s.words[at[0]:])
	}
	return ""
}

func (s sentence) admits() bool {
	claim := s.claim()
	if theReview.MatchString(s.words) && !description.MatchString(s.words) {
		claim = withoutTopic(s.words)
	}
	return veto.MatchString(s.words) || apology.MatchString(s.words) || unfinished.MatchString(claim) ||
		theReview.MatchString(claim) && shortfall.MatchString(claim)
}

func (s sentence) alarms() bool {
	claim := s.claim()
	if s.admits() || objection.MatchString(s.words) || graveFault.MatchString(claim) && !negatedFault.MatchString(claim) {
		return true
	}
	turn := contrast.FindStringIndex(claim)
	if turn == nil || softener.MatchString(s.words) {
		return false
	}
	const mostWordsOfAQualifier = 4 // As in "large but mostly generated code".
	rest := sentence{words: claim[turn[1]:]}
	return !rest.commends() && (len(strings.Fields(rest.words)) > mostWordsOfAQualifier || setback.MatchString(rest.words))
}

// commends reports whether s has a good word for the change, or says what it does.
func (s sentence) commends() bool {
	words := noPraise.ReplaceAllString(s.words, " ")
	return strings.HasPrefix(words, "no ") || goodWhole.MatchString(words) || goodPart.MatchString(words) ||
		description.MatchString(s.words) || cure.MatchString(words)
}
