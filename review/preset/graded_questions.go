package preset

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/internal/lazyregexp"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

const (
	maxNewQuestions = 10

	// questionStart is how much of a question's text identifies it.
	questionStart = 100
)

var askedQuestion = lazyregexp.New(`(?s)\[QUESTION\].*?\*\*Question:\*\*(.*?)(?:\n\n\*\*(?:Why this matters|Possible answers):|$)`)

// askQuestions lets through the ten weightiest questions that no earlier run has
// asked, and files them for the summary's table.
func askQuestions(p *review.Proposal) error {
	var questions []*review.Item
	for _, it := range live(p) {
		if it.Group = ""; it.Kind == verdict.Question {
			questions = append(questions, it)
		}
	}
	slices.SortStableFunc(questions, func(a, b *review.Item) int { return cmp.Compare(b.Severity.Rank(), a.Severity.Rank()) })
	repeats, err := findAsked(p, questions)
	if err != nil {
		return err
	}

	fresh := 0
	for i, it := range questions {
		_, posted := it.Posted()
		switch {
		case !isNew(p, it):
			// One that waits in an earlier summary stays there.
			it.ToSummary(review.ReasonInSummary)
		case repeats[i] && !posted:
			it.Withhold(ReasonAlreadyAsked)
		case fresh < maxNewQuestions:
			fresh++
			it.Group = "asked"
			setLabel(it, "brief", brief(it.Body, questionStart))
		default:
			it.ToSummary(review.ReasonOverCap)
		}
	}
	if fresh == 0 && len(questions) > 0 {
		p.Vars["all_asked"] = strconv.Itoa(len(questions))
	}
	return nil
}

// findAsked reports, for each question, whether an earlier run asked much the same in
// the same file. An answer holds only for the code that it was given about.
func findAsked(p *review.Proposal, questions []*review.Item) ([]bool, error) {
	var open, answered []*review.Thread
	for i := range slices.Backward(p.Threads) {
		t := &p.Threads[i]
		byWorkflow := t.Bot == "" && t.Comments[0].Author.Is(p.Self) && strings.Contains(t.Comments[0].Body, p.Vars[varPrefix])
		switch {
		case !byWorkflow && (!t.Ours || t.RunID == p.RunID), questionIn(t) == "":
		case t.Open:
			open = append(open, t)
		case !t.CodeChanged:
			answered = append(answered, t)
		}
	}
	waiting, err := askedIn(open, questions)
	if err != nil {
		return nil, err
	}
	answers, err := askedIn(answered, questions)
	if err != nil {
		return nil, err
	}
	repeats := make([]bool, len(questions))
	for i, it := range questions {
		repeats[i] = waiting[i] != nil || answers[i] != nil && !isAboutNewCode(p, it, answers[i])
	}
	return repeats, nil
}

// isAboutNewCode compares a question with the thread that answered it. The workflow's
// own threads do not say when they were asked, so for them any other line is new.
func isAboutNewCode(p *review.Proposal, it *review.Item, answered *review.Thread) bool {
	if answered.Bot == "" {
		return it.Line != answered.Line
	}
	return p.WrittenSince(it, answered)
}

// askedIn returns, for each question, the first of the threads that asks it, or nil.
func askedIn(threads []*review.Thread, questions []*review.Item) ([]*review.Thread, error) {
	start := func(q dedup.Item) dedup.Item {
		return dedup.Item{Path: q.Path, Body: letters(brief(strings.ReplaceAll(q.Body, "\u200b", ""), questionStart))}
	}
	earlier, byStart := make([]dedup.Item, len(threads)), map[dedup.Item]*review.Thread{}
	for i, t := range slices.Backward(threads) {
		earlier[i] = dedup.Item{Path: strings.ToLower(t.Path), Body: questionIn(t)}
		byStart[start(earlier[i])] = t
	}
	asked := make([]dedup.Item, len(questions))
	for i, it := range questions {
		asked[i] = dedup.Item{Path: strings.ToLower(it.Path), Body: dedup.Text(&it.Finding)}
	}
	partners, err := dedup.Match(context.Background(), asked, earlier)
	found := make([]*review.Thread, len(partners))
	for i, j := range partners {
		if found[i] = byStart[start(asked[i])]; found[i] == nil && j >= 0 {
			found[i] = threads[j]
		}
	}
	return found, err
}

// questionIn returns the question that a thread asks, or "". Where no marker gives
// its words, they are read off the workflow's layout.
func questionIn(t *review.Thread) string {
	if t.Kind == verdict.Question && t.Words != "" {
		return t.Words
	}
	if m := askedQuestion.FindStringSubmatch(t.Comments[0].Body); m != nil {
		return m[1]
	}
	return ""
}

// letters keeps only the letters and digits of text, in lower case.
func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}
