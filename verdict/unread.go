package verdict

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/reviewpost/reviewpost/verdict/internal/tree"
)

// A model may put a finding, or say that it has some, under any key. This file looks for
// signs of that in what the native reader has left unread.

// checkUnread goes over what the reader has left of o.
func (d *document) checkUnread(o *tree.Object) {
	d.refuseStrayFindings(o)
	wary := !speaksNative(o)
	for key, v := range o.Unused() {
		switch {
		case d.hintsAtFindings(key, v, 6, wary):
			d.leaveUnread(v)
		case statusKey.matches(key) && d.verdict.Decision == "" && v.Kind == tree.Text && !wentWell(v.Scalar()) && !saysNothing(keyWords(v.Scalar())):
			d.recordDoubt("its " + v.Path() + " is " + excerpt(v.Scalar()))
		case errorKey.matches(key) && (v.Kind == tree.Mapping || v.Kind == tree.Text && !isPlaceholder(v.Scalar())):
			d.recordDoubt("it reports an error: " + cmp.Or(excerpt(v.Scalar()), v.Path()))
		}
	}
}

// wentWell reports whether the status of a review, or of one of its checks, is known to be good.
func wentWell(status string) bool {
	word := bareWord(status)
	return gradeWords[word] == Approve || slices.Contains(goodStatuses, word)
}

// leaveUnread passes over a value that may hold findings. Beside some, a count or a
// flag is taken to be about them.
func (d *document) leaveUnread(v tree.Value) {
	if d.complains && !holdsRemarks(v) {
		return
	}
	d.Forgive(func() { v.Fail("unknown key that may hold findings") })
	d.recordDoubt(v.Path() + " suggests that it has some, or did not finish")
}

var (
	// faultKey matches the keys under which any remark, count or flag tells of findings.
	faultKey = keysLike(`\b(` + faultWords + `|concern|problem|bug|vulnerability|vulnerable|unsafe|insecure|broken|blocker|blocking|critical|high|major|medium|must|should fix|missing|not compliant|unmet|caveats?|limitations?)\b|` +
		`^(issue|finding) count$|\b(not|un) ?reviewed\b`).except(`\b(no|non|max|min|id|url|score|confidence|checked|threshold|limit|free|level)\b`)

	// soundKey matches the keys under which false tells of findings.
	soundKey = keysLike(`\b(approved?|pass|passed|passes|safe|secure|correct|ok|valid|compliant|met|satisfied|ready|complete|reviewed|clean)$|^no (` + faultWords + `)`)

	// toolingKey matches the mappings whose counts and flags are not about the review.
	toolingKey = keysLike(`^(tests?|ci|build|usage|config|settings|options)\b`)

	statusKey = keysLike(`^((review|overall|final) )?(status|outcome|conclusion|result)$`)

	filesReadKey  = keysLike(`^files (reviewed|analy[sz]ed|scanned)$|^(reviewed|analy[sz]ed|scanned) files$`)
	httpStatusKey = keysLike(`^(http )?(status|code|status code)$`)
	exitCodeKey   = keysLike(`^(exit|return) ?code$`)

	riskKey = keysLike(`\b(risk|severity)\b`).except(`\b(threshold|min|filter)\b`)

	// backgroundKey matches the keys that describe the change or the review, and find no fault.
	backgroundKey = keysLike(earlierWords + `|\b(walkthrough|overview|summary|summaries|description|changes|changed|reviewed|checked|verified|verification|performed|` +
		`tested|evidence|notes|reasons?|reasoning|rationale|thinking|thoughts|assumptions|steps|labels|commands|usage|stats|scope|points|takeaways|compliance|checks|areas|analysis)\b|^(tests?|ci|build)( status| results?| run| added)?$`).
		except(`\b(` + faultWords + `|not|missing)\b`)
)

// hintsAtFindings reports whether an unread value could be a finding, or says that there
// are some. If wary, any list of remarks could, whatever its key, and so could any remark
// in an answer that does not say that all is well.
func (d *document) hintsAtFindings(key string, v tree.Value, levels int, wary bool) bool {
	if levels == 0 || setAsideKey.matches(key) || praiseKey.matches(key) {
		return false
	}
	if historyKey.matches(key) {
		return listKey.MatchString(keyWords(key)) && holds(v, 2, isStillOpen)
	}
	background := backgroundKey.matches(key)
	switch v.Kind {
	case tree.Mapping:
		for inner, child := range v.Object().All() {
			if !toolingKey.matches(key) && d.hintsAtFindings(inner, child, levels-1, wary && !background) || faultKey.matches(key) && isRemark(child) {
				return true
			}
		}
	case tree.List:
		for item := range v.Items() {
			remarks := holdsRemarks(item) && !passes(item.PeekObject())
			if remarks && (wary && !background || faultKey.matches(key)) || d.hintsAtFindings(key, item, levels-1, wary) {
				return true
			}
		}
	default:
		return showsFailure(key, v) || !background && d.scalarHints(key, v, wary)
	}
	return false
}

// scalarHints is hintsAtFindings for a flag, a count, a word or a remark.
func (d *document) scalarHints(key string, v tree.Value, wary bool) bool {
	text := v.Scalar()
	word := bareWord(text)
	yes, isFlag := flagWords[word]
	count, _ := strconv.Atoi(text)
	switch {
	case isFlag && !yes:
		return soundKey.matches(key)
	case faultKey.matches(key):
		return yes || count > 0 || isRemark(v) || v.Kind == tree.Text && listKey.MatchString(keyWords(key)) && word != "0" && !saysNothing(text)
	case isRemark(v) && d.verdict.Decision == Approve:
		return objection.MatchString(firstWords(text))
	case isRemark(v):
		unexplained := wary && !d.reassures && text != d.verdict.Summary && !allClear.MatchString(firstWords(text))
		return unexplained || citedLine.MatchString(text)
	case riskKey.matches(key):
		return d.verdict.Decision != Approve && severityWords[rankWord(text)].Rank() >= High.Rank()
	}
	return cmp.Or(decisionOf(text), gradeWords[word]) == RequestChanges || word == "issuesfound"
}

// showsFailure reports whether a scalar says that the change was not looked at.
func showsFailure(key string, v tree.Value) bool {
	if n, err := strconv.Atoi(v.Scalar()); err == nil {
		return n == 0 && filesReadKey.matches(key) || n >= 400 && httpStatusKey.matches(key) || n != 0 && exitCodeKey.matches(key)
	}
	return isRemark(v) && apology.MatchString(firstWords(v.Scalar()))
}

// isStillOpen reports whether o is an earlier finding in a state that is not known to end it.
func isStillOpen(o *tree.Object) bool {
	for key, v := range o.All() {
		yes, isFlag := flagWords[bareWord(v.Scalar())]
		if isFlag && !yes && setAsideKey.matches(key) || statusKey.matches(key) && v.Kind == tree.Text && !setAsideKey.matches(v.Scalar()) {
			return true
		}
	}
	return false
}

// passes reports whether o is an item of a checklist that says that all is well.
func passes(o *tree.Object) bool {
	for key, v := range o.All() {
		if word := bareWord(v.Scalar()); wentWell(word) || flagWords[word] && soundKey.matches(key) {
			return true
		}
	}
	return false
}

// holdsRemarks reports whether v is a remark, or has one near its top.
func holdsRemarks(v tree.Value) bool {
	if v.Kind == tree.List {
		v = v.First()
	}
	return isRemark(v) || holds(v, 3, hasRemark)
}

func hasRemark(o *tree.Object) bool {
	for key, v := range o.All() {
		if isRemark(v) && !backstageKey.matches(key) || v.Kind == tree.List && isRemark(v.First()) {
			return true
		}
	}
	return false
}

// firstWords is as much of an unread remark as is searched for phrases, which is slow.
func firstWords(text string) string { return text[:min(len(text), 400)] }
