package verdict

import "strings"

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
	return sections
}
