package verdict

import "strings"

// A Label names a value in [Finding.Labels].
type Label string

// The labels that readers set. Values are Markdown unless stated.
const (
	// LabelSeverity is the format's own word, such as "should-have" or "warning".
	LabelSeverity Label = "severity"
	// LabelSeverityA and LabelSeverityB are each model's severity in a [Dual] verdict.
	LabelSeverityA Label = "severity_a"
	LabelSeverityB Label = "severity_b"
	// LabelConfidence is "high", "med" or "low" in an [ADK] verdict.
	LabelConfidence Label = "confidence"
	// LabelReversedRange is an [ADK] range that ends before it starts, such as
	// "20-19". The finding then has no lines.
	LabelReversedRange Label = "reversed_range"
	// LabelCodeContext is the code that a [Graded] question is about, as plain text.
	LabelCodeContext Label = "code_context"
	// LabelSuggestedAnswers holds a [Graded] question's answers, one on each line.
	LabelSuggestedAnswers Label = "suggested_answers"
	// LabelRequiredOutcome and LabelDoneWhen say what lifts a [Graded] blocker.
	LabelRequiredOutcome Label = "required_outcome"
	LabelDoneWhen        Label = "done_when"
	// LabelIntroducedThrough lists the direct dependencies that bring in a vulnerable
	// package, each as a code span of name@version, with ", " between them.
	LabelIntroducedThrough Label = "introduced_through"
	// LabelRelated lists the other places that a linter cites. It is kept out of
	// the body, which must not change when lines shift.
	LabelRelated Label = "related"
)

// setLabel records text, if there is any.
func (f *Finding) setLabel(label Label, text string) {
	if text == "" {
		return
	}
	if f.Labels == nil {
		f.Labels = map[Label]string{}
	}
	f.Labels[label] = text
}

// A Section is a captioned part of a finding that follows its advice.
type Section struct {
	// Caption is plain text, such as "Done when". Text is Markdown.
	Caption, Text string

	// Choices is set when Text is a list of alternatives joined by " / ". Each is
	// one line of Markdown, for a caller that renders them apart.
	Choices []string
}

// Sections returns the labels that a reader of the comment should see, in order.
// It reads only [Finding.Labels].
func (f *Finding) Sections() []Section {
	var sections []Section
	if answers := f.Labels[LabelSuggestedAnswers]; answers != "" {
		choices := strings.Split(answers, "\n")
		sections = append(sections, Section{Caption: "Possible answers", Text: strings.Join(choices, " / "), Choices: choices})
	}
	if text := f.Labels[LabelRequiredOutcome]; text != "" {
		sections = append(sections, Section{Caption: "Required outcome", Text: text})
	}
	if text := f.Labels[LabelDoneWhen]; text != "" {
		sections = append(sections, Section{Caption: "Done when", Text: text})
	}
	if text := f.Labels[LabelIntroducedThrough]; text != "" {
		sections = append(sections, Section{Caption: "Introduced through", Text: text})
	}
	return sections
}
