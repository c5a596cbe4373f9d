package verdict

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
	"github.com/reviewpost/reviewpost/verdict/internal/answer"
	"github.com/reviewpost/reviewpost/verdict/internal/console"
	"github.com/reviewpost/reviewpost/verdict/internal/prose"
	"github.com/reviewpost/reviewpost/verdict/internal/tree"
)

var (
	// yamlOpening matches the first key of a verdict in YAML that has no fence.
	yamlOpening = lazyregexp.New(`^([a-z_]*(findings|issues|comments|suggestions|review|decision|verdict|summary)|problems|bugs|status|approved|recommendation|overall_\w+|head_sha|tool):(\s|$)`)

	// reviewKey matches a key that shows a broken piece to have been meant as a review.
	reviewKey = lazyregexp.New(`(?im)(["'{,]|^[ -]*)(\w*findings|\w*issues|\w*comments|\w*suggestions|reviews?|decision|verdict|summary|severity|(relevant_)?file|path|line)["']?\s*:`)
)

// readAnswer reads the one verdict that stands in a model's text. It returns
// neither a verdict nor an error if there is none.
func readAnswer(text string, s settings) (*Verdict, *Error) {
	parts := answer.Split(console.Plain(text), yamlOpening.MatchString)
	if parts.CutOff {
		return nil, incomplete("the answer seems cut off: it ends inside its reasoning")
	}
	if len(parts.Pieces) > s.limits.Findings {
		return nil, errorOf(s.limits.TooMany("pieces of JSON or YAML"))
	}
	piece, err := onlyVerdict(withoutMentions(parts.Pieces, s), s)
	if err != nil || piece.Text == "" || piece.Quoted {
		return nil, err
	}
	s.unwrapped = true
	d, err := loadPiece(piece, s)
	if err != nil {
		return nil, err
	}
	d.around = parts.Around(piece)
	d.doubtWords("its reasoning", prose.SawNoDiff, parts.Reasoning[:min(len(parts.Reasoning), mostProse)])
	return d.readAnswerOrEnvelope()
}

// withoutMentions drops the empty verdicts that sentences mention, if one with findings
// stands on its own. That choice cannot make a review clean.
func withoutMentions(pieces []answer.Piece, s settings) []answer.Piece {
	count := func(p answer.Piece) int {
		if loaded, fault := tree.Load(p.Text, s.limits); fault == nil && !p.Broken && !p.CutOff {
			d := newDocument(loaded, p.Text, s)
			if readNative(d); d.err() == nil {
				return len(d.verdict.Findings)
			}
		}
		return -1
	}
	kept := slices.DeleteFunc(slices.Clone(pieces), func(p answer.Piece) bool { return p.InSentence && len(pieces) > 1 && count(p) == 0 })
	if len(kept) < len(pieces) && slices.ContainsFunc(kept, func(p answer.Piece) bool { return !p.InSentence && count(p) > 0 }) {
		return kept
	}
	return pieces
}

// onlyVerdict picks the piece that is a review, which is zero if none is. Findings
// that stand alone make a list.
func onlyVerdict(pieces []answer.Piece, s settings) (answer.Piece, *Error) {
	var found answer.Piece
	var loose []string
	for i, piece := range pieces {
		loaded, fault := tree.Load(piece.Text, s.limits)
		if fault != nil || piece.Broken || piece.CutOff {
			if fault != nil && fault.OverLimit || reviewKey.MatchString(piece.Text) || piece.CutOff && found.Text != "" {
				return answer.Piece{}, brokenPiece(piece, s)
			}
			continue
		}
		switch d := newDocument(loaded, piece.Text, s); {
		case d.recognise().linter, d.recognise().format == Dual:
			return answer.Piece{}, nil // These are read as they stand, or not at all.
		case streamOf(d.header()) != nil && found.Text == "" && loose == nil:
			return joinPieces(pieces[i:]), nil
		case isLoneFinding(d.header()) && d.Root().IsJSON():
			loose = append(loose, piece.Text)
		case !d.isReview():
		case found.Text == "" || found.Quoted && found.Repeats(piece):
			found = piece
		case !found.Repeats(piece):
			return answer.Piece{}, malformedAt(piece.Line, "a second document starts here, and differs from the first; want one verdict")
		}
	}
	switch {
	case loose != nil && found.Text != "":
		return answer.Piece{}, malformedAt(found.Line, "a finding stands outside this verdict; want one verdict")
	case loose != nil:
		return answer.Piece{Text: "[" + strings.Join(loose, ",") + "]", Line: 1, Joined: true}, nil
	}
	return found, nil
}

// joinPieces makes one stream of the events among a tool's notices.
func joinPieces(events []answer.Piece) answer.Piece {
	var text strings.Builder
	for _, event := range events {
		text.WriteString(event.Text + "\n")
	}
	return answer.Piece{Text: text.String(), Line: events[0].Line, Joined: true}
}

// isReview tells a review from the other data that an answer may quote.
func (d *document) isReview() bool {
	if root := d.Root(); root.Kind == tree.List {
		return !root.First().Present() || holdsFindings(root) || d.envelope() != nil
	}
	o := d.header()
	if d.Root().Kind != tree.Mapping {
		return false
	}
	for key, v := range o.All() {
		if _, named := findingList(key); named && v.Kind == tree.List {
			return true
		}
	}
	return o.Has(decisionKeys...) || o.Has("findings", "summary", "actions", "failure", "approved") ||
		holdsFindings(o.Value) || len(scopesOf(o)) > 1 || d.envelope() != nil
}

// loadPiece keeps the line numbers of the whole answer.
func loadPiece(piece answer.Piece, s settings) (*document, *Error) {
	return load(strings.Repeat("\n", piece.Line-1)+piece.Text, s)
}

func brokenPiece(piece answer.Piece, s settings) *Error {
	_, err := loadPiece(piece, s)
	switch {
	case err != nil && err.Reason == LimitExceeded:
		return err
	case piece.CutOff:
		return malformedAt(piece.Line, "the answer seems cut off: the document that starts here does not end")
	}
	return cmp.Or(err, malformedAt(piece.Line, "the document that starts here is not valid JSON"))
}

// readAnswerOrEnvelope reads a document in the format that it is recognised to have.
func (d *document) readAnswerOrEnvelope() (*Verdict, *Error) {
	const mostEnvelopes = 3
	open := d.envelope()
	if open == nil || d.envelopes == mostEnvelopes {
		return d.read(d.recognise())
	}
	text, failure := open(d)
	if err := d.err(); err != nil {
		return nil, err
	}
	inner := d.settings
	inner.envelopes, inner.unwrapped = d.envelopes+1, true
	v, err := readReview(text, inner)
	switch {
	case failure != "" && (v == nil || len(v.Findings) == 0):
		return nil, incomplete(failure)
	case blank(text):
		return nil, incomplete("the model's answer is empty")
	case v == nil:
		return nil, cmp.Or(err, malformed(fmt.Sprintf("the model's answer holds no verdict: it looks like %s", looksLike(text))))
	case v.Linter:
		return nil, malformed("the model's answer is a linter's report; want a verdict")
	}
	// Around an envelope the words are a tool's, which may print any notice.
	d.doubtWords("the text around the reply", prose.Alarming, d.around)
	if d.doubt != "" && !slices.ContainsFunc(v.Findings, func(f Finding) bool { return f.Kind != Praise }) {
		return nil, incomplete("the reviewer lists no findings, but " + d.doubt)
	}
	d.withholdApproval(v)
	v.Failure = cmp.Or(failure, v.Failure)
	return v, nil
}
