package outcome

// An Outcome is where a finding ended up.
type Outcome string

// The outcomes, which package review exports and explains.
const (
	Inline    Outcome = "inline"
	OnFile    Outcome = "file"
	General   Outcome = "general"
	InSummary Outcome = "summary"
	Duplicate Outcome = "duplicate"
	Merged    Outcome = "merged"
	Withheld  Outcome = "withheld"
	Omitted   Outcome = "omitted"
	Failed    Outcome = "failed"
)

// IsThread reports whether o is one of the three kinds of thread.
func (o Outcome) IsThread() bool { return o == Inline || o == OnFile || o == General }

// An Action is what became of a thread action.
type Action string

// The outcomes of an action.
const (
	ActionDone        Action = "done"
	ActionAlreadyDone Action = "already_done"
	ActionSkipped     Action = "skipped"
	ActionFailed      Action = "failed"
)
