package verdict

import "cmp"

// A Verdict is everything that a reviewer has to say about one commit. It is
// data and carries no authority: only the host's options can approve or merge.
//
// Its encoding/json form is what a saved plan stores, and holds every field.
type Verdict struct {
	// Format is the input that the verdict was read from. It is empty for one
	// built in code, which counts as [Native].
	Format Format `json:"format,omitempty"`

	// Tool names the reviewer, and is the default name of the bot.
	Tool string `json:"tool,omitempty"`

	// Tools are the reviewers that took part in a verdict made by [Combine], sorted,
	// with "" for one that has no name.
	Tools []string `json:"tools,omitempty"`

	// Source stands for a reviewer whose output does not name it, as a clean run's often
	// does not. It must be the same on every run, as a file's name is. The default is the
	// format. Sources are those of the nameless parts of a verdict made by [Combine].
	Source  string   `json:"source,omitempty"`
	Sources []string `json:"sources,omitempty"`

	// Linter says that the reviewer reports the same about the same code every
	// time, and reports on the whole repository. The readers of linters' formats
	// set it, and so may a host. A native file cannot.
	Linter bool `json:"linter,omitempty"`

	// Failure says why the reviewer's run did not finish, in one line of plain
	// text. A verdict that has one proves nothing fixed and never approves.
	Failure string `json:"failure,omitempty"`

	// Notes say what the reader could not read and left out, one line of plain
	// text each. They quote no long value.
	Notes []string `json:"notes,omitempty"`

	// SummaryOnly says that the input is no evidence that there is nothing to find:
	// it had neither a list of findings nor a decision, or its summary may report a
	// fault that its empty list does not.
	SummaryOnly bool `json:"summary_only,omitempty"`

	// Analyses are the distinct SARIF categories that ran, sorted. Each speaks
	// only for findings with that [Finding.Analysis]. A run without a category is
	// listed as "", unless no run has one, and then Analyses is nil.
	Analyses []string `json:"analyses,omitempty"`

	// RunID tells one review from the next. The default is a hash of the content
	// and the head.
	RunID string `json:"run_id,omitempty"`

	// HeadSHA is the commit that was reviewed, and BaseSHA the target branch's
	// commit at the time.
	HeadSHA string `json:"head_sha,omitempty"`
	BaseSHA string `json:"base_sha,omitempty"`

	// Decision defaults to [Comment].
	Decision Decision `json:"decision,omitempty"`

	// Summary is Markdown.
	Summary string `json:"summary,omitempty"`

	// Findings from a reader is empty if the input has an empty list, and nil if
	// it has no list.
	Findings []Finding `json:"findings,omitzero"`

	// Actions say what to do about threads that are already on the pull request.
	Actions []Action `json:"actions,omitempty"`

	// Dual, Graded and ADK hold what only that format says, for templates.
	Dual   *DualDetails   `json:"dual,omitempty"`
	Graded *GradedDetails `json:"graded,omitempty"`
	ADK    *ADKDetails    `json:"adk,omitempty"`
}

// NamelessSources returns the [Verdict.Source] of each part that names no tool, or of
// the verdict itself. Such a part speaks only for findings of the same source.
func (v *Verdict) NamelessSources() []string {
	if v.Tools != nil || v.Tool != "" {
		return v.Sources
	}
	return []string{v.source()}
}

func (v *Verdict) source() string { return cmp.Or(v.Source, string(v.Format), string(Native)) }

// A Decision is what the reviewer thinks should happen to the change.
type Decision string

// The decisions.
const (
	Comment        Decision = "comment"
	Approve        Decision = "approve"
	RequestChanges Decision = "request_changes"
)
