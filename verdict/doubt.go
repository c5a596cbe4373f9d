package verdict

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
	"github.com/reviewpost/reviewpost/verdict/internal/console"
)

// A clean review resolves threads and may approve, so this file decides whether to believe one.

// hasComplaints reports whether v has findings other than praise.
func (v *Verdict) hasComplaints() bool {
	return slices.ContainsFunc(v.Findings, func(f Finding) bool { return f.Kind != Praise })
}

// recordDoubt says why the review may have more to say than was read. The first reason stands.
func (d *document) recordDoubt(why string) { d.doubt = cmp.Or(d.doubt, why) }

// weighDoubts fails a review whose lack of findings is in doubt, and keeps one with
// findings from approving.
func (d *document) weighDoubts() {
	switch v := &d.verdict; {
	case v.hasComplaints() || len(v.Actions) > 0:
		if d.doubt != "" {
			v.Decision = stricter(v.Decision, Comment)
		}
	case v.Decision == RequestChanges:
		d.recordFailure("the reviewer requests changes, but lists no findings")
	case d.doubt != "":
		d.recordFailure("the reviewer lists no findings, but " + d.doubt)
	case v.Decision != Approve && !speaksNative(d.header()) && citedLine.MatchString(v.Summary):
		d.recordFailure("the reviewer lists no findings, but its summary seems to have some")
	default:
		d.recordFailure(admissionIn(v.Summary))
	}
}

// doubtAbout says why the words around a verdict with no findings belie it. After
// is the part of them that follows it.
func doubtAbout(prose, after string, decision Decision) string {
	const mostProse = 1 << 20 // No model writes this much, and the patterns are slow.
	if len(prose) > mostProse {
		return "the verdict has no findings, but there is too much text around it to check"
	}
	// An approval may cite the lines that it has checked.
	if found, _ := console.Survey(prose); found || decision != Approve && citedLine.MatchString(prose) {
		return "the verdict has no findings, but the text around it seems to have some"
	}
	if words := cmp.Or(retraction.FindString(prose), afterthought.FindString(after)); words != "" {
		return "the verdict has no findings, but the text around it takes it back: " + excerpt(words)
	}
	return admissionIn(prose)
}

// unexplainedRemark returns a remark in the words around a verdict that neither
// approves nor says that all is well. Any such remark could be a finding.
func unexplainedRemark(prose string, v *Verdict) string {
	if v.Decision == Approve || allClear.MatchString(prose) || allClear.MatchString(v.Summary) {
		return ""
	}
	const mostWordsOfAHeading = 5
	for _, sentence := range sentenceEnd.Split(prose, -1) {
		if listOrTable.MatchString(sentence) || len(strings.Fields(sentence)) > mostWordsOfAHeading && !smallTalk.MatchString(sentence) {
			return "the verdict has no findings, but the text around it may have some: " + excerpt(sentence)
		}
	}
	return ""
}

// admissionIn returns the words by which a reviewer says that it has findings, or did not look.
func admissionIn(prose string) string {
	prose = strings.ReplaceAll(prose, "’", "'")
	for _, pattern := range [...]*lazyregexp.Regexp{apology, objection, gradedRemark, listedRemark} {
		for _, words := range pattern.FindAllString(prose, -1) {
			if last := words[strings.LastIndexAny(words, ":\n")+1:]; last == "" || !saysNothing(last) { // Not "Critical: none".
				return "the reviewer says: " + excerpt(words)
			}
		}
	}
	return ""
}

var (
	citedLine = lazyregexp.New(`(?i)\blines? \d|\.[a-z]+:\d`)

	sentenceEnd = lazyregexp.New(`[.!?] +|\n`)

	// smallTalk matches a sentence that only hands over the answer, or a line of a log.
	smallTalk = lazyregexp.New(`(?i)^\W*(here|below|let me|(I|I've|I have) (\w+ly )?(reviewed|analy[sz]ed|examined|read|checked|looked|completed)|\d{4}-\d\d)|:\W*$`)

	listOrTable = lazyregexp.New(`^ *([-*•|]|\d+[.)]) +\S`)
	allClear    = lazyregexp.New(`(?i)\b(no|any) (\w+ ){0,2}(issues|problems|bugs|concerns|findings|vulnerabilities|comments|suggestions)\b|\b(looks?|is|are) (good|fine|correct|clean|safe|solid)\b|\blgtm\b|\bnothing to\b|\bchecks out\b|\ball (good|clear|fine)\b`)

	// gradedRemark matches a finding in Markdown, by a severity that labels its line or heads its list.
	gradedRemark = lazyregexp.New(`(?im)^[^\pL\n]*(critical|blocker|blocking|high|major|must[ -]fix|bug|P[01])( issues?| severity| priority)?` +
		`(\**[:\]]|\** [-–—]|\W*\n\s*([-*]|\d+\.))[ *]*\pL[^\n:]*`)

	// listedRemark matches the first item under a heading such as "Problems".
	listedRemark = lazyregexp.New(`(?im)^[^\pL\n]*(` + faultWords + `)( found)?\W*\n\s*([-*]|\d+\.)[ *]*\pL[^\n:]*`)

	objection = lazyregexp.New(`(?i)\b((must|should) not be merged|do not merge|I (can ?not|can't|do not|don't) approve|(must|needs? to) be (fixed|addressed|resolved) before|` +
		`(verdict|decision)\W{1,6}(reject|request(ing)?.changes|changes.requested))|` +
		`(^|[.\n]\s*|\bI |\bwe )found ([1-9]\d*|one|two|three|four|five|several) (\w+ )?(issue|problem|bug|vulnerabilit)`)

	retraction = lazyregexp.New(`(?i)\b(I (missed|overlooked)|take (that|it|this) back|on (a )?second (thought|look|reading)|correction:)`)

	// afterthought matches a sentence that turns against what came before it.
	afterthought = lazyregexp.New(`(?m)(^\W*|[.!] )(However|But|Wait|Actually|That said|Although|One (\w+ )?(concern|issue|problem|caveat)|Warning|Caution)\b.*`)

	// apology matches a model that says that it did not review the change, or not all of it.
	apology = lazyregexp.New(`(?i)\b(I|we)( am|'m| was| were)? (can ?not|can't|could ?not|couldn't|unable to|not able to|wasn't able to|do not have access to|don't have access to|do not see|don't see) ` +
		`((access|read|review|see|open|retrieve|fetch|load|complete|finish|perform|analy[sz]e) )?(the|this|your|a) (whole |full |entire )?(diff|review|changes?|code|files?|pull request|PR|repository)\b|` +
		`^\W*(error:|timed out|(the )?(code )?(review|analysis) (failed|aborted|skipped|timed out|incomplete|could not be|was not)|(unable to|could not|cannot|failed to) (review|access|analy[sz]e|fetch|parse)\b|rate limit (exceeded|reached))|` +
		`\bno (diff|code|changes) (was |were )?(provided|supplied|attached)\b|\bI('m| am) sorry\b|\b(please|once you|forgot to) (provide|paste|share|attach|send|include) (the|it|a diff)\b|` +
		`\b(review|analysis) is (partial|incomplete)|\b(not enough|insufficient|need more) (context|information)\b|\bonly (reviewed |read |saw )?(the first \d|part of the (diff|change|PR)|\d+ of (the )?\d+ files)|` +
		`\b(the|this|your) (diff|patch|PR|pull request) (is|was|appears|seems)( to be)? (empty|missing|truncated|cut off|too (large|long|big) to|not (included|provided))`)
)
