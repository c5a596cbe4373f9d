package verdict

import (
	"regexp"
	"strings"
	"unicode"
)

// The keys and words of every shape that the native reader takes. Keys match in any
// case and with any separators. Where one value is wanted, the first key wins.

// The keys of a verdict.
var (
	decisionKeys = strings.Fields("decision verdict event overall_correctness review_decision final_verdict overall_verdict final_decision")

	// outcomeKeys may hold a decision, or anything else.
	outcomeKeys = strings.Fields("status result outcome conclusion recommendation overall_recommendation assessment overall_assessment " +
		"overall action state review_status approval approval_status merge_recommendation")

	// approvalKeys hold a decision as true or false.
	approvalKeys = strings.Fields("approved approve lgtm passed should_merge ready_to_merge safe_to_merge can_merge")

	summaryKeys = strings.Fields("summary body overall_explanation review_summary overall_summary overview overall_comment " +
		"general_comment overall_feedback overall_assessment")

	headKeys = strings.Fields("commit_id commit_sha commit sha head")

	// wrapperKeys may hold the verdict, or a part of it.
	wrapperKeys = strings.Fields("review code_review pr_review review_result result data output analysis report verdict summary")
)

// The keys of a finding.
var (
	pathKeys = strings.Fields("path file file_path file_name relevant_file absolute_file_path new_path relative_path source_file uri files")

	// placeKeys hold a path, lines or both, as text, as a list or as a mapping.
	placeKeys = strings.Fields("location code_location loc locations where position lines line_range line_numbers range span region")

	firstLineKeys = strings.Fields("start_line line_start relevant_lines_start from_line first_line begin_line line_from start begin from")
	lineKeys      = strings.Fields("line line_number line_no line_num new_line row")
	lastLineKeys  = strings.Fields("end_line line_end last_line to_line relevant_lines_end line_to end to")

	severityKeys = strings.Fields("severity priority level importance")
	quoteKeys    = strings.Fields("quote existing_code")
	codeKeys     = strings.Fields("suggested_code improved_code suggestion_code new_code fixed_code replace_with code_suggestion replacement_code corrected_code")
	bodyKeys     = strings.Fields("body message comment description")
	adviceKeys   = strings.Fields("advice suggestion fix suggested_fix recommendation suggestions suggested_change")
)

// everyday are more keys of a finding, by the field that they fill. They count only
// where there is no "body": beside one they are a native finding's own extras.
var everyday = struct{ body, title, impact, advice, quote, snippet, category, severity, kind []string }{
	body: strings.Fields("issue problem finding concern content text issue_content suggestion_content review_comment feedback " +
		"observation note msg desc what detail details explanation rationale reason question"),
	title:    strings.Fields("issue_header one_sentence_summary summary headline heading name"),
	impact:   strings.Fields("exploit_scenario why_it_matters why consequence failure_scenario"),
	advice:   strings.Fields("remediation solution how_to_fix proposed_fix recommended_fix fix_suggestion mitigation resolution codegen_instructions"),
	quote:    strings.Fields("original_code old_code current_code"),
	snippet:  strings.Fields("code_snippet snippet line_content"),
	category: strings.Fields("label"),
	severity: strings.Fields("risk risk_level severity_level criticality type"),
	kind:     strings.Fields("type"),
}

var (
	severityWords = wordTable(map[Severity]string{
		Critical: "critical blocker blocking fatal fatalerror p0 sev0 showstopper urgent severe veryhigh",
		High:     "high major error p1 sev1 mustfix must important serious required",
		Medium:   "medium warning warn moderate p2 sev2 shouldfix should med normal recommended",
		Low: "low minor nit nitpick info informational information note none notice hint trivial p3 p4 sev3 suggestion optional " +
			"nicetohave consider style cosmetic nonblocking convention refactor verylow",
	})

	kindWords = wordTable(map[Kind]string{
		Issue: "issue bug problem defect error warning concern finding suggestion improvement nit nitpick style todo comment " +
			"security vulnerability performance refactor potentialissue",
		Question: "question query clarification",
		Praise:   "praise positive compliment kudos strength appreciation",
	})

	decisionWords = wordTable(map[Decision]string{
		Approve: "approve approved lgtm accept accepted looksgood looksgoodtome shipit readytomerge patchiscorrect",
		Comment: "comment commented comments commentonly neutral needsdiscussion discuss abstain " +
			"approvewithcomments approvedwithcomments approvewithnits approvewithsuggestions approvedwithsuggestions lgtmwithnits",
		RequestChanges: "requestchanges requestchange requestedchanges changesrequested changesrequired changesneeded needschanges needchanges " +
			"requireschanges needswork needsattention needsfixes needsrevision revise reject rejected block blocked donotmerge " +
			"notapproved notready patchisincorrect",
	})

	// gradeWords are decisions only under one of the decisionKeys. Elsewhere they may
	// say how the run went.
	gradeWords = wordTable(map[Decision]string{Approve: "pass passed ship merge", RequestChanges: "fail failed noship"})

	sideWords = wordTable(map[Side]string{NewSide: "new right head after added", OldSide: "old left base before removed deleted"})
)

func wordTable[T ~string](meanings map[T]string) map[string]T {
	table := map[string]T{}
	for meaning, words := range meanings {
		for word := range strings.FieldsSeq(words) {
			table[word] = meaning
		}
	}
	return table
}

// bareWord keeps only letters and digits, in lower case: "🔴 Must-fix" is "mustfix".
func bareWord(s string) string {
	return strings.Map(func(r rune) rune {
		if r != 'ℹ' && inWord(r) { // That emoji is also a letter.
			return unicode.ToLower(r)
		}
		return -1
	}, s)
}

var (
	// listKey matches the key of a list of findings, as bareWord gives it, and the
	// words that qualify it, as in "critical_issues".
	listKey = regexp.MustCompile(`^(\w*?)(?:findings|issues|comments|problems|concerns|suggestions|bugs|defects|vulnerabilities|violations|` +
		`annotations|observations|remarks|reviews|feedback|issuestoreview|issuesfound)$|^(blocker|nit|nitpick|question)s$`)

	// runKey matches the keys that name a severity, and may be about the run and not the code.
	runKey = regexp.MustCompile(`^(warning|error|note|notice|hint|info|information|required)s?$`)

	// codeKey, fileKey and linesKey match keys that no table has, by their last word.
	codeKey  = regexp.MustCompile(`(code|snippet|diff|patch|file|path|context|thinking|evidence)$`)
	fileKey  = regexp.MustCompile(`(file|path|filename)s?$`)
	linesKey = regexp.MustCompile(`^(affected|relevant|target|source|code|file|impacted|at)(line|linenumber|linerange)s?$`)

	// countKey matches the key of a number of findings, and errorKey that of a failure.
	countKey = regexp.MustCompile(`^(total|num|numberof|has|found)(issues|findings|problems|bugs)(found)?$|^(issue|finding|problem|bug)s?(count|found)$`)
	errorKey = regexp.MustCompile(`^(err|exception|traceback|(error|failure)(message|msg|code|type|reason|details?))$`)

	praiseKey = regexp.MustCompile(`^(positive|strength|praise|highlight|good|whatwentwell)`)

	// setAsideKey matches the keys of what the reviewer has decided not to report.
	setAsideKey = regexp.MustCompile(`excluded|filtering|filtered|dismissed|^(resolved|fixed|addressed|rejected|discarded|suppressed)|falsepositive`)

	// historyKey matches the keys of what may or may not be meant as findings of this review.
	historyKey = regexp.MustCompile(`^(previous|prior|existing|old|related|linked|example|test|input|request|context)`)
)

// findingList reports whether key names a list of findings, and returns what it says of them.
func findingList(key string) (shared Finding, named bool) {
	word := bareWord(key)
	m := listKey.FindStringSubmatch(word)
	switch {
	case setAsideKey.MatchString(word), historyKey.MatchString(word):
		return Finding{}, false
	case m != nil:
		word = m[1] + m[2]
	}
	if praiseKey.MatchString(word) {
		return Finding{Kind: Praise, Severity: Low}, false
	}
	for _, w := range [...]string{word, strings.TrimSuffix(word, "s")} {
		if shared.Severity == "" {
			shared.Severity = severityWords[w]
		}
		if shared.Kind == "" {
			shared.Kind = kindWords[w]
		}
	}
	return shared, m != nil || shared.Severity != "" && !runKey.MatchString(word)
}
