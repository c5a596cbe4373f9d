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
	aboutGaps             // What was skipped or went wrong in the run. Only "none" is harmless.
)

// audit goes over all of an answer that has no findings, and over the unread values of one that has.
func (d *document) audit() {
	v := &d.verdict
	d.reassures = v.Decision == Approve || !d.complains && len(v.Summary) < mostProse && prose.Reassures(v.Summary)
	values := d.unread
	if len(v.Findings) == 0 {
		values = d.Roots
	}
	for _, v := range values {
		if !d.auditValue(v, aboutAnything) && d.complains {
			d.Forgive(func() { v.Fail("unknown key that may hold findings, or tell of a gap in the review") })
		}
	}
}

// auditValue records a doubt about v, unless it is harmless.
func (d *document) auditValue(v tree.Value, about subject) (harmless bool) {
	culprit, found := d.unexplained(v.Key(), v, about)
	if found {
		d.recordDoubt(culprit.Path() + " is not understood as harmless: " + excerpt(cmp.Or(culprit.Scalar(), culprit.Describe())))
	}
	return !found
}

// auditGaps goes over what an API's reply says, beside the answer, about gaps in the run.
func (d *document) auditGaps(reply *tree.Object) {
	for key, v := range reply.All() {
		if gapKey.matches(key) || runKey.matches(key) {
			d.auditValue(v, aboutRun)
		}
	}
}

// auditWrapper goes over all that a home-grown reply says beside the answer.
func (d *document) auditWrapper(wrapper *tree.Object, answerKey string) {
	for key, v := range wrapper.All() {
		if tree.Fold(key) == "stderr" {
			d.around += "\n" + v.Scalar()
		} else if key != answerKey && !promptKey.matches(key) {
			d.auditValue(v, aboutRun)
		}
	}
}

// leaveUnread keeps what the reader has left of o for the audit.
func (d *document) leaveUnread(o *tree.Object) {
	d.refuseStrayFindings(o)
	for _, v := range o.Unused() {
		d.unread = append(d.unread, v)
	}
}

// unexplained returns the first value within v that is not known to be harmless. An item
// of a list has the key of the list.
func (d *document) unexplained(key string, v tree.Value, outer subject) (culprit tree.Value, found bool) {
	const mostValues = 20_000 // Keys are slow to match, and no model writes this many.
	if d.audited++; d.audited > mostValues {
		return v, !d.complains || d.verdict.Decision == Approve
	}
	about := subjectOf(key, outer)
	switch {
	case v.Kind == tree.Null, settingsKey.matches(key), isSetAside(key, v):
	case v.Kind == tree.List && !v.First().Present():
		return v, partsReadKey.matches(key) && !d.complains
	case v.Kind == tree.List:
		for item := range v.Items() {
			if culprit, found = d.unexplained(key, item, about); found {
				return culprit, true
			}
		}
	case v.Kind == tree.Mapping:
		return d.unexplainedIn(key, v.Object(), about)
	default:
		return v, !d.isHarmless(key, v, about)
	}
	return v, false
}

func (d *document) unexplainedIn(key string, o *tree.Object, about subject) (culprit tree.Value, found bool) {
	switch {
	case isEarlierFinding(o):
		return o.Value, false
	case coversPart(o):
		return o.Value, true
	case key != "" && about < aboutChange && passes(o) && !o.Has(decisionKeys...):
		about = aboutChange
	case about == aboutChange && !praiseKey.matches(key) && !d.complains && o.Has("severity"):
		about = aboutFaults
	}
	for inner, child := range o.All() {
		if culprit, found = d.unexplained(inner, child, about); found {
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
func (d *document) isHarmless(key string, v tree.Value, about subject) bool {
	text := strings.TrimSpace(v.Scalar())
	yes, isFlag := flagWords[bareWord(text)]
	number, err := strconv.ParseFloat(strings.TrimSuffix(strings.Split(text, "/")[0], "%"), 64)
	switch {
	case isRemark(v):
		return d.isHarmlessRemark(key, text, about)
	case d.complains && about != aboutGaps && !completionKey.matches(key):
		return true // It may well be about the findings.
	case isFlag:
		return isHarmlessFlag(key, yes, about)
	case err == nil:
		return d.isHarmlessNumber(key, number, about)
	}
	return saysNothing(text) || text == "[]" || d.isHarmlessWord(key, v, about)
}

func isHarmlessFlag(key string, yes bool, about subject) bool {
	switch {
	case badFlagKey.matches(key), gapKey.matches(key), rejectionKey.matches(key):
		return !yes
	case goodFlagKey.matches(key), completionKey.matches(key), approvalKey.matches(key):
		return yes
	case about >= aboutFaults:
		return !yes
	}
	return neutralFlagKey.matches(key) || !yes && presenceKey.matches(key)
}

func (d *document) isHarmlessNumber(key string, n float64, about subject) bool {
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
	case (scoreKey.matches(key) || about == aboutScores) && d.verdict.Decision != Approve:
		return 0.5 <= n && n <= 1 || 4 <= n && n <= 10 || n >= 50
	}
	return about != aboutAnything || d.isPlainNative()
}

func (d *document) isHarmlessWord(key string, v tree.Value, about subject) bool {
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
		return rank == Low || rank == Medium && d.verdict.Decision == Approve || word == "minimal" || word == "negligible"
	case summaryKey.matches(key):
		return d.isHarmlessRemark(key, text, about)
	case statusKey.matches(key), outcomeKey.matches(key):
		return about == aboutChange && slices.Contains(fileStatuses, word)
	case scoreKey.matches(key):
		return slices.Contains([]string{"a", "b", "high", "veryhigh"}, word)
	case fileKey.matches(key), hasExtension(text) && about != aboutAnything, anyNameKey.matches(key):
		return true
	case decisionOf(text) == RequestChanges, gapKey.matches(text):
		return false
	case nameKey.matches(key), about == aboutChange && v.Key() == "", prose.Reassures(text):
		return true
	}
	return (about != aboutAnything || d.isPlainNative() || rank == Low) && prose.Reserved(keyWords(text)) == ""
}

func (d *document) isHarmlessRemark(key, text string, about subject) bool {
	if d.judged += len(text); d.judged > mostProse {
		return d.complains && d.verdict.Decision != Approve
	}
	isSummary := summaryKey.matches(key) || reasoningKey.matches(key)
	switch {
	case about == aboutGaps:
		return false
	case text == strings.TrimSpace(d.verdict.Summary), isGoodWord(text):
		return true // weighSummary judges the summary.
	case about == aboutFaults:
		return prose.Reassures(text)
	case d.complains && (isSummary || about != aboutAnything):
		return d.verdict.Decision != Approve || prose.Admission(text) == ""
	case about == aboutChange && !d.reassures && (summaryKey.matches(key) || keyWords(key) == "description"):
		return prose.Unsettled(text) == ""
	case about == aboutChange, about == aboutRun && (nameKey.matches(key) || unicode.IsDigit(rune(text[0]))):
		return prose.Alarming(text) == ""
	case isSummary && d.verdict.Decision == Approve:
		return prose.Disapproving(text) == ""
	case isSummary:
		return prose.Unsettled(text) == ""
	case d.complains:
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
			return o.Path() != ""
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

// What the words of a key say about its value.
var (
	faultKey = keysLike(`\b(` + faultWords + `|concern|problem|bug|vulnerability|blocker|blocking|critical|high|major|medium|minor|low|must|should fix|missing|risks|threats|warnings?|todos?|caveats?|` +
		`not compliant|unmet|unresolved|outstanding|remaining|conditions?|before merge)\b|^(issue|finding|comment) count$`).except(`\b(no|free|score|rating|checked|id|url|original|linked|related|level)\b|^fixes issue`)

	gapKey = keysLike(`\b(err|errors?|exception|traceback|stderr|failed|failures?|skip|skipped|omitted|ignored|truncat\w+|partial\w*|incomplete|unreviewed|unread\w*|unparsed|limitations?|timed out|timeout|aborted|cancell?ed|` +
		`fallback|degraded|refus\w+|dry run|mock\w*|stub\w*|placeholder|dropped|pending|exceeded)\b|\bnot (reviewed|analy|read|check|cover)|\b(excluded|filtered) (files|paths)|\b(files|paths) (excluded|filtered)|^(exit|return) ?code$`).
		except(`\bno\b|\berror handling\b|^timeout (ms|s|seconds)$`)

	descriptionKey = keysLike(`\b(walkthrough|overview|summaries|description|changes?|changed|title|intent|purpose|checked|checks|verified|performed|tested|areas|scope|takeaways|ticket|requirements|commands?|context|changelog|release notes|confidence)\b|` +
		`\bkey points$|^(files|(reviewed|analy[sz]ed) \w+|\w+ (reviewed|analy[sz]ed|run))$`)

	reasoningKey = keysLike(`\b(reasoning|rationale|justification|explanation|analysis|assessment|thinking|thoughts?|tl ?dr|conclusion)$|^text$`)

	metadataKey = keysLike(`\b(meta|metadata|stats|statistics|metrics|usage|tokens?|cost|usd|time|timings?|timestamp|date|at|duration|elapsed|latency|ms|seconds|turns|round|iteration|attempt|temperature|seed|` +
		`scores?|ratings?|grade|confidence|effort|complexity|quality|coverage|readability|maintainability|size|impact|files?|lines?|loc|additions|deletions|insertions|hunks|chunks|commits|tests?|passed|original|` +
		`pr|mr|pull request|number|version|schema|format|mode|depth)\b|` + nameWords)

	// nameKey matches the keys whose value is a name. Under anyNameKey, it may have any word in it.
	nameKey = keysLike(nameWords).except(`\b(error|result|review|response) type$`)

	anyNameKey = keysLike(`\b(branch|ref|base|head|repo|repository|url|id|rules?|modules|components)$`)

	settingsKey = keysLike(`^(config|configuration|settings|options|parameters|params|actions|tool|run id)$|\bthreshold$|^min (severity|confidence)$|^max (findings|comments|tokens|score)$`)

	promptKey = keysLike(`\b(prompt|input|request|instructions?|system|template|schema)$`)

	statusKey     = keysLike(`\b(status|state|outcome|conclusion|result)$`)
	httpStatusKey = keysLike(`^(http )?(status|code|status code)$`)
	riskKey       = keysLike(`\b(risk|severity)\b`)
	scoresKey     = keysLike(`^(scores|ratings)$`)
	scoreKey      = keysLike(`^((overall|quality|review|security|code quality) )?(score|rating|grade)$|^(code )?quality$`)
	endedKey      = keysLike(`^(is |now )?(resolved|fixed|addressed|withdrawn|outdated|obsolete|dismissed|false positive)$`)

	// extentKey matches the numbers that are 0 only if nothing was reviewed.
	extentKey    = keysLike(`\b(reviewed|analy[sz]ed|scanned|processed|confidence)\b|^(output|completion) tokens$|^((overall|quality) )?score$|^(files|(changed|total) files|files changed|diff (bytes|size|lines|length|chars))$`)
	shareReadKey = keysLike(`^(diff|review|file|files) coverage\b|\b(percent|fraction) reviewed`)
	partsReadKey = keysLike(`\b(files|chunks|hunks|batches) (reviewed|analy[sz]ed|scanned|processed|read|completed)$|^(reviewed|analy[sz]ed|scanned|processed|completed) (files|chunks|hunks|batches)$|^(reviewed|chunk|part|batch)$`)
	partsKey     = keysLike(`^(total|changed) (files|chunks|hunks|batches|parts)( changed)?$|^(files|chunks|hunks|batches) (total|changed|in (pr|diff))$|^(of|total)$`)

	// A flag is harmless if it is true under goodFlagKey or completionKey, if it is false under
	// badFlagKey or presenceKey, and either way under neutralFlagKey.
	goodFlagKey = keysLike(`\b(approved?|pass|passed|passes|passing|safe|secure|correct|ok|valid|compliant|compatible|met|satisfied|ready|clean|good|adequate|sufficient|verified|resolved|fixed|addressed|mergeable|green|free|up to date)\b|` +
		`^(no|follows|meets|matches) `)
	completionKey  = keysLike(`\b(complete|completed|finished|done|success|successful|reviewed|analy[sz]ed|available|loaded|parsed|fetched)$`)
	badFlagKey     = keysLike(`\b(not|vulnerable|unsafe|insecure|broken|human|manual|escalat\w+|attention|discussion)\b`)
	presenceKey    = keysLike(`^(has|have|needs?|requires?|contains|introduces|affects|touches|modifies)\b|\b(found|detected|present|exposed|required|needed|secrets?|risk|injection|pii)\b`)
	neutralFlagKey = keysLike(`\b(tests?|tested|docs?|documentation|changelog|cached?|draft|incremental|stream|linter|breaking|trivial|split|insights|migrations?|auto merge|re ?review|dependenc\w+)\b`)
)

const nameWords = `\b(id|ids|name|model|models|provider|agent|reviewer|reviewers|bot|by|author|repo|repository|project|branch|ref|sha|commit|head|base|hash|url|language|languages|framework|` +
	`file|files|path|paths|filename|modules|components|labels?( to add)?|tags?|type|kind|category|categories|rules?|schema|version|ticket|issue)$`
