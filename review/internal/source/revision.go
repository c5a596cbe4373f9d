package source

import "github.com/reviewpost/reviewpost/provider"

// A Lineage says how the analysed commit relates to the head.
type Lineage int

// The lineages.
const (
	AtHead Lineage = iota
	// TrialMerge is CI's merge of the head into the target branch.
	TrialMerge
	// OlderHead is any other commit, which the host has allowed.
	OlderHead
)

// A Revision names the commits that a run is about.
type Revision struct {
	// Head and Base are the pull request's when the call began, and Analysed the
	// commit that the verdict counts lines in.
	Head, Base, Analysed string
	Lineage              Lineage
}

// IsHead reports whether commit is the head.
func (r Revision) IsHead(commit string) bool { return provider.SameCommit(commit, r.Head) }

// Reviewed returns the commit of the pull request that the verdict speaks for.
func (r Revision) Reviewed() string {
	if r.Lineage == OlderHead {
		return r.Analysed
	}
	return r.Head
}
