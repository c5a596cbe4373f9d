package ledger

import (
	"cmp"

	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/verdict"
)

// The types in this file are JSON inside a summary's marker, like those in stamp.go.

// An Update says what became of a finding since its record was written. It spares
// editing a thread that only moved, and stands in for editing a report.
type Update struct {
	ID string `json:"id"`

	// Of is the abbreviated Head of the record. The update is void once that is rewritten.
	Of string `json:"of"`

	// Head is the commit at which the finding was last reported, at Path and Line.
	// Edited is true when its lines were no longer those of its key by then.
	Head   string `json:"head,omitempty"`
	Path   string `json:"path,omitempty"`
	Line   int    `json:"line,omitempty"`
	Edited bool   `json:"edited,omitempty"`

	// Closed is set for an entry of a report that has ended.
	Closed *Ending `json:"closed,omitempty"`

	// Records is set when many entries end at once. ID is then the [Body.Fingerprint] of a
	// page of a report, and there is a bit for each of its records that is Closed.
	Records []byte `json:"records,omitempty"`
}

// Updates indexes the updates that the bodies hold by finding, taking the last of each.
func (all Bodies) Updates() map[string]Update {
	updates, pages := map[string]Update{}, map[string][]Record{}
	for _, b := range all {
		pages[b.Fingerprint()] = b.Records
	}
	for _, b := range all {
		for _, u := range b.Updates {
			if u.Records == nil {
				updates[u.ID] = u
			}
			for i, rec := range pages[u.ID] {
				if i/8 < len(u.Records) && u.Records[i/8]>>(i%8)&1 == 1 {
					ended := updates[rec.Identity()]
					ended.Of, ended.Closed = source.ShortSHA(rec.Head), u.Closed
					updates[rec.Identity()] = ended
				}
			}
		}
	}
	return updates
}

// Fingerprint names a body that is never edited.
func (b *Body) Fingerprint() string { return source.Fingerprint(MarkerLine(b.Raw)) }

// A Counted is some open findings, alike in all of these fields, that a summary has
// no room to show.
type Counted struct {
	// Path is their file or, with Folder, holds all of their files.
	Path   string `json:"path,omitempty"`
	Folder bool   `json:"folder,omitempty"`

	// These are as in a [Record].
	Head     string           `json:"head"`
	Kind     verdict.Kind     `json:"kind"`
	Severity verdict.Severity `json:"severity,omitempty"`
	Tool     string           `json:"tool,omitempty"`
	Source   string           `json:"source,omitempty"`
	Blocks   bool             `json:"blocks,omitempty"`
	Reviewer Reviewer         `json:"reviewer,omitempty"`
	Analysis string           `json:"analysis,omitempty"`
	OffDiff  bool             `json:"off_diff,omitempty"`

	Count int `json:"count"`

	// Lines and Tags have one for each finding, while there is room for that.
	Lines []int    `json:"lines,omitempty"`
	Tags  []uint32 `json:"tags,omitempty"`
}

// Tag is a short hash of a finding's words, which tells it from most others in its file. It is never 0.
func Tag(r *Record) uint32 { return uint32(cmp.Or(r.Shape, r.Key.Text)>>40) + 1 }

// Said is what a review said besides its words, for a later verdict that only
// answers threads and so must leave it standing.
type Said struct {
	Decision     verdict.Decision `json:"decision,omitempty"`
	Failure      string           `json:"failure,omitempty"`
	ApprovalHold outcome.Reason   `json:"approval_hold,omitempty"`
	Withheld     int              `json:"withheld,omitempty"`
	OutOfScope   int              `json:"out_of_scope,omitempty"`
}
