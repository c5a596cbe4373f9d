package preset

import (
	"cmp"
	"strings"

	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

// An Audit is the trail of the checks that [ADK] made.
type Audit struct {
	// Validated counts the findings that passed both checks, and Posted those that
	// are on the pull request. A blocker is posted even when it fails one.
	Input     int `json:"n_input"`
	Validated int `json:"n_validated"`
	Posted    int `json:"n_posted"`

	// These are the findings that were withheld for failing a check.
	DroppedAnchor    int      `json:"n_dropped_anchor"`
	DroppedNoFix     int      `json:"n_dropped_no_fix"`
	DroppedAnchorIDs []string `json:"dropped_anchor_ids"`
	DroppedNoFixIDs  []string `json:"dropped_no_fix_ids"`

	// Findings has a row for each of the verdict's. Threads has one for each of
	// its actions, and then for each thread that it omits.
	Findings []FindingAudit `json:"findings"`
	Threads  []ThreadAudit  `json:"threads"`

	// ApproveReady is true when the verdict has no blocker, shown or not, no earlier
	// one is open, and no thread needs reopening. It grants nothing.
	ApproveReady bool `json:"approve_ready"`
}

// A FindingAudit is the checks on one finding.
type FindingAudit struct {
	ID     string `json:"id"`
	Posted bool   `json:"posted"`

	AnchorOK     bool          `json:"anchor_ok"`
	AnchorReason review.Reason `json:"anchor_reason,omitempty"`
	FixOK        bool          `json:"fix_ok"`
	FixReason    review.Reason `json:"fix_reason,omitempty"`

	// DroppedReason says why the finding is not on the pull request.
	DroppedReason review.Reason `json:"dropped_reason,omitempty"`
}

// A ThreadAudit is the decision on one existing thread.
type ThreadAudit struct {
	Thread string `json:"comment_id"`

	// Do is what was decided after verifying, and Reason why it is to leave the
	// thread, or why it was not carried out.
	Do     verdict.Verb  `json:"decision"`
	Reason review.Reason `json:"reason,omitempty"`

	// Omitted flags a thread that the verdict says nothing about.
	Omitted bool `json:"auto_classified,omitempty"`
}

// ADKAudit returns the audit trail of a post or a plan under [ADK].
func ADKAudit(res *review.Result) Audit {
	_, checked := res.Vars[varSummary]
	a := Audit{
		Input: len(res.Findings), DroppedAnchorIDs: []string{}, DroppedNoFixIDs: []string{}, Findings: []FindingAudit{}, Threads: []ThreadAudit{},
		ApproveReady: checked && res.Vars[varReopens] == "" && !leavesBlocker(res),
	}
	for _, f := range res.Findings {
		row := FindingAudit{ID: f.ID, Posted: wasPosted(f) || f.Outcome == review.Duplicate, AnchorReason: review.Reason(f.Vars[varAnchorFault]), FixReason: review.Reason(f.Vars[varFixFault])}
		row.AnchorOK, row.FixOK = checked && row.AnchorReason == "", checked && row.FixReason == ""
		if row.AnchorOK && row.FixOK {
			a.Validated++
		}
		switch {
		case row.Posted:
			a.Posted++
		case f.Reason == row.AnchorReason:
			a.DroppedAnchorIDs = append(a.DroppedAnchorIDs, f.ID)
		case f.Reason == row.FixReason:
			a.DroppedNoFixIDs = append(a.DroppedNoFixIDs, f.ID)
		}
		if !row.Posted {
			row.DroppedReason = f.Reason
		}
		a.Findings = append(a.Findings, row)
	}
	a.DroppedAnchor, a.DroppedNoFix = len(a.DroppedAnchorIDs), len(a.DroppedNoFixIDs)

	for _, action := range res.Actions {
		a.Threads = append(a.Threads, ThreadAudit{Thread: action.Thread, Do: action.Do, Reason: cmp.Or(review.Reason(action.Vars[varLeft]), action.Reason)})
	}
	for id := range strings.Lines(res.Vars[varOmitted]) {
		a.Threads = append(a.Threads, ThreadAudit{Thread: strings.TrimSpace(id), Do: verdict.Leave, Reason: ReasonOmitted, Omitted: true})
	}
	return a
}

type adkView struct {
	*review.Result
	Audit    Audit
	Sections []adkSection

	// Blockers is cut to what a chat message shows, and More counts the rest.
	Blockers      rows
	More          int
	Appreciations int
}

type adkSection struct {
	Category string
	Findings rows
}

func newADKView(res *review.Result) adkView {
	const chatBullets = 5
	view := adkView{Result: res, Audit: ADKAudit(res)}
	all := rows(res.Findings).where(func(f review.FindingResult) bool { return f.Outcome != review.Merged })
	for _, level := range []string{"blocker", "should-have", "may-have", "question", "appreciation"} {
		found := all.where(func(f review.FindingResult) bool {
			return categories[levelOf(f.Kind, f.Severity, f.Blocker)] == categories[level]
		})
		if len(found) > 0 {
			view.Sections = append(view.Sections, adkSection{categories[level], found})
		}
	}
	shown := all.where(func(f review.FindingResult) bool { return f.Outcome != review.Withheld })
	blockers := shown.where(func(f review.FindingResult) bool { return f.Blocker })
	view.Blockers, view.More = blockers[:min(len(blockers), chatBullets)], max(0, len(blockers)-chatBullets)
	view.Appreciations = len(shown.where(func(f review.FindingResult) bool { return f.Kind == verdict.Praise }))
	return view
}

// ADKReport returns a page of Markdown on a post or a plan under [ADK]: every
// finding by category with what became of it, and the decision on every thread.
func ADKReport(res *review.Result) string { return report("adk", newADKView(res)) }

// ADKChat returns a few lines for a chat thread: the recommendation, at most five
// blockers, what changed and a link. They are escaped for Slack, and ping nobody.
func ADKChat(res *review.Result) string { return report("chat", newADKView(res)) }
