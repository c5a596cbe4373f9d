package view

import (
	"slices"

	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/verdict"
)

// A Finding is one finding, for the "comment" template and for lists.
type Finding struct {
	Kind     verdict.Kind
	Severity verdict.Severity
	Blocks   bool

	// Label is the severity or kind as a word, such as "High" or "Question".
	Label string

	// These fit on one line, inside emphasis or a table cell. Rule links to the
	// rule's help page, if there is one.
	ID, Title, Category, Group, Rule string

	// These are blocks, which may follow a label on the same line. Fix is a
	// suggestion when OneClick is set, and must then start a paragraph.
	Body, Impact, Advice, Fix string
	OneClick                  bool

	// Sections are the parts that only some formats have. They follow the advice.
	Sections []Section

	// Cut is true when the text was shortened to fit.
	Cut bool

	// Location is "path:first-last" as code, and Link the same as a permalink.
	// Both are empty for a finding about the whole change.
	Location, Link string
	Line           int

	// Lines is "line 7" or "lines 7-9" when a thread does not sit on exactly those.
	Lines string

	// Outcome and Reason say where the finding is shown, and why there.
	Outcome outcome.Outcome
	Reason  outcome.Reason

	// URL is the finding's thread, or for a rewording the thread that it repeats.
	// It is empty for a thread that this run starts.
	URL string

	// Folded is true for a rewording that need not be shown in full.
	Folded bool

	// Raw is the finding as the reviewer gave it, at its place in the repository.
	// For a thread that this run does not report, it has only that place.
	Raw *verdict.Finding

	// Labels is the finding's, and Vars is what the host's rules left in Proposal.Vars. Both are raw.
	Labels, Vars map[string]string
}

// A Section is a captioned block of a finding, such as "Done when".
type Section struct{ Caption, Text string }

// A Group is a list of findings that may have been cut short, most severe first.
type Group struct {
	Findings []Finding

	// Count includes the More findings that are not in the list.
	Count, More int
}

// ByLabel splits the group into runs of findings with the same Label.
func (g Group) ByLabel() [][]Finding {
	var runs [][]Finding
	for _, v := range g.Findings {
		if i := slices.IndexFunc(runs, func(run []Finding) bool { return run[0].Label == v.Label }); i >= 0 {
			runs[i] = append(runs[i], v)
		} else {
			runs = append(runs, []Finding{v})
		}
	}
	return runs
}
