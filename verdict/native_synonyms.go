package verdict

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
)

// The keys and words of every shape that the native reader takes. Keys match in any
// case and with any separators. Where one value is wanted, the first key wins.

// The keys of a verdict.
var (
	decisionKeys = strings.Fields("decision verdict event overall_correctness review_decision final_verdict overall_verdict final_decision")

	summaryKeys = strings.Fields("summary body overall_explanation review_summary overall_summary overview overall_comment " +
		"general_comment overall_feedback overall_assessment")

	headKeys = strings.Fields("commit_id commit_sha commit sha head")

	// wrapperKeys may hold the verdict, and headerKeys all of it but the findings.
	wrapperKeys = strings.Fields("review code_review pr_review review_result result data output analysis report response")
	headerKeys  = strings.Fields("verdict decision summary review_summary overall overall_assessment assessment conclusion")
)

// The keys of a finding.
var (
	pathKeys = strings.Fields("path file file_path file_name relevant_file absolute_file_path new_path relative_path source_file uri files")

	// placeKeys hold a path, lines or both, as text, as a list or as a mapping.
	placeKeys = strings.Fields("location code_location loc locations occurrences where position thread_context lines line_range line_numbers range span region")

	firstLineKeys = strings.Fields("start_line line_start relevant_lines_start from_line first_line begin_line line_from right_file_start start begin from")
	lineKeys      = strings.Fields("line line_number line_no line_num ln new_line new_position row")
	lastLineKeys  = strings.Fields("end_line line_end last_line to_line relevant_lines_end line_to right_file_end end to")

	severityKeys = strings.Fields("severity priority level importance")
	quoteKeys    = strings.Fields("quote existing_code")
	codeKeys     = strings.Fields("suggested_code improved_code suggestion_code new_code fixed_code replace_with code_suggestion replacement_code corrected_code fix_code " +
		"suggested_replacement proposed_replacement proposed_code")
	bodyKeys   = strings.Fields("body message comment description")
	adviceKeys = strings.Fields("advice suggestion fix suggested_fix recommendation suggestions suggested_change")

	// A fix may be a mapping with the code as it is and as it should be.
	beforeKeys = strings.Fields("before old original search old_code original_code old_string")
	afterKeys  = strings.Fields("after new replace replacement suggested new_code new_string")
)

// everyday are more keys of a finding, by the field that they fill. They count only
// where there is no "body": beside one they are a native finding's own extras.
var everyday = struct{ body, title, impact, advice, quote, snippet, category []string }{
	body: strings.Fields("issue problem finding concern content text issue_content suggestion_content review_comment feedback " +
		"observation note msg desc what detail details explanation rationale reason question"),
	title:    strings.Fields("issue_header one_sentence_summary summary headline heading name"),
	impact:   strings.Fields("exploit_scenario why_it_matters why consequence failure_scenario"),
	advice:   strings.Fields("remediation solution how_to_fix proposed_fix recommended_fix fix_suggestion mitigation resolution codegen_instructions"),
	quote:    strings.Fields("original_code old_code current_code problematic_code"),
	snippet:  strings.Fields("code_snippet snippet line_content"),
	category: strings.Fields("label"),
}

var (
	severityWords = wordTable(map[Severity]string{
		Critical: "critical crit blocker blocking fatal fatalerror p0 sev0 showstopper urgent severe veryhigh " +
			"crítico crítica critico critica critique kritisch критический критично 严重 致命 重大 치명적 🔴 🚨 ⛔",
		High: "high major error failure p1 sev1 mustfix must important serious required " +
			"alta alto haute élevée élevé majeur hoch высокий высокая 高 높음 🟠",
		Medium: "medium warning warn moderate p2 sev2 shouldfix should med normal recommended " +
			"media medio média médio moyen moyenne mittel средний средняя 中 中等 警告 보통 중간 🟡 ⚠",
		Low: "low minor nit nitpick info informational information note none notice hint trivial p3 p4 sev3 suggestion optional " +
			"nicetohave consider style cosmetic nonblocking recommendation improvement convention refactor verylow " +
			"baja bajo baixa baixo bassa basso faible mineur niedrig gering низкий низкая 低 建议 軽微 낮음 🟢 🔵 💡",
	})

	kindWords = wordTable(map[Kind]string{
		Issue: "issue bug problem defect error warning concern finding suggestion improvement nit nitpick style todo comment " +
			"security vulnerability performance refactor potentialissue",
		Question: "question query clarification",
		Praise:   "praise positive compliment kudos strength appreciation",
	})

	decisionWords = wordTable(map[Decision]string{
		Approve:        "approve approved lgtm accept accepted looksgood looksgoodtome shipit readytomerge patchiscorrect",
		Comment:        "comment commented comments commentonly neutral needsdiscussion discuss",
		RequestChanges: "revise rework reject rejected block blocked fail donotmerge notapproved patchisincorrect",
	})

	// These decisions come in too many forms for a table. They match a bareWord.
	approvalWithRemarks = lazyregexp.New(`^(approved?|lgtm|accept(ed)?|pass(ed)?)with(minor|optional)?(comment|nit|nitpick|suggestion|note|warning)s?$`)
	callForChanges      = lazyregexp.New(`^(needs?|requires?|request(s|ed|ing)?)(major|minor|more|some)?(change|work|attention|fix|revision|improvement|rework)|` +
		`^(major|minor)?(change|fixe|revision)s?(are|is)?(requested|required|needed)|^notready|^actionrequired`)

	// gradeWords are decisions only under one of the decisionKeys. Elsewhere they may
	// say how the run went.
	gradeWords = wordTable(map[Decision]string{Approve: "pass passed ship merge clean ok noissues", RequestChanges: "failed noship nogo"})

	// goodWords are the statuses and grades of a review, or of a check, that went well.
	goodWords = strings.Fields("success successful succeeded complete completed reviewcomplete reviewcompleted completedwithwarnings " +
		"done finished reviewed good great excellent fine solid strong safe secure green passing allclear allgood met satisfied implemented " +
		"verified compliant correct adequate sufficient acceptable unchanged improved ready positive na notapplicable stop endturn")

	// wholeModes are the ways to review that leave nothing out.
	wholeModes = strings.Fields("full standard normal default deep thorough high quick strict incremental diff pr security")

	// fileStatuses say what a change does to a file.
	fileStatuses = strings.Fields("added new modified changed updated renamed moved removed deleted")

	// noFileWords stand for a path in a finding about the whole change.
	noFileWords = []string{"general", "global", "overall", "all", "multiple", "multiple files", "various", "unknown", "-", "*"}

	flagWords = map[string]bool{"true": true, "yes": true, "false": false, "no": false}

	sideWords = wordTable(map[Side]string{NewSide: "new right head after added context unchanged", OldSide: "old left base before removed deleted"})
)

// decisionOf reads a decision. Only a rejection may have a gloss, since one could
// put a condition on an approval.
func decisionOf(text string) Decision {
	word := bareWord(text)
	lead, gloss := cutGloss(text)
	switch led := decisionWords[bareWord(lead)]; {
	case approvalWithRemarks.MatchString(word):
		return Comment
	case callForChanges.MatchString(word), led == RequestChanges:
		return RequestChanges
	case denial.MatchString(gloss):
		return cmp.Or(decisionWords[word], led)
	}
	return decisionWords[word]
}

// rankWord returns the word of a severity, which may have a gloss.
func rankWord(text string) string {
	if word := cmp.Or(bareWord(text), strings.Trim(text, " \ufe0f")); severityWords[word] != "" {
		return word
	}
	lead, _ := cutGloss(text)
	return strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(bareWord(lead), "severity"), "priority"), "risk")
}

// onlySeverityIn returns the word of a severity that is given among others, as in "minor issue".
func onlySeverityIn(text string) (found string) {
	words := strings.Fields(keyWords(text))
	if len(words) != 2 || severityWords[rankWord(text)] != "" || words[0] == "not" || words[0] == "non" || words[0] == "no" {
		return ""
	}
	for _, word := range words {
		if severityWords[word] != "" {
			if found != "" {
				return ""
			}
			found = word
		}
	}
	return found
}

var glossMark = lazyregexp.New(`[(:,—–]| - `)

// cutGloss parts a word from what explains it, as in "High (data loss)".
func cutGloss(text string) (word, gloss string) {
	if at := glossMark.FindStringIndex(text); at != nil && at[0] > 0 {
		return text[:at[0]], text[at[1]:]
	}
	return text, ""
}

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
