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

	// Name is the title, or else the start of the body, on one line. Brief is true
	// when that is all that the finding says.
	Name  string
	Brief bool

	// RuleCode is Rule without its link. Tool is set when several tools made the verdict.
	RuleCode, Tool string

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

	// HTML is [Run.HTML].
	HTML bool
}

// Long reports whether the group is better folded than read as a list.
func (g Group) Long() bool { return g.Count > 10 }

// HasRules reports whether some finding of the group names its rule or its tool.
func (g Group) HasRules() bool {
	return slices.ContainsFunc(g.Findings, func(f Finding) bool { return f.RuleCode+f.Tool != "" })
}

// ByRule splits the group into runs of findings with the same tool and rule.
func (g Group) ByRule() [][]Finding {
	return g.split(func(f *Finding) string { return f.Tool + " " + f.RuleCode })
}

// ByLabel splits the group into runs of findings with the same Label.
func (g Group) ByLabel() [][]Finding { return g.split(func(f *Finding) string { return f.Label }) }

func (g Group) split(key func(*Finding) string) [][]Finding {
	var runs [][]Finding
	index := map[string]int{}
	for n := range g.Findings {
		f := &g.Findings[n]
		i, ok := index[key(f)]
		if !ok {
			i, index[key(f)], runs = len(runs), len(runs), append(runs, nil)
		}
		runs[i] = append(runs[i], *f)
	}
	return runs
}

// Briefs returns the part of the group whose names say all.
func (g Group) Briefs() Group {
	g.Findings = slices.DeleteFunc(slices.Clone(g.Findings), func(f Finding) bool { return !f.Brief })
	g.Count, g.More = len(g.Findings), 0
	return g
}
