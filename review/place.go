package review

import (
	"cmp"

	"github.com/reviewpost/reviewpost/anchor"
)

// place takes a finding down the ladder: its range in one hunk, else its last
// line, else its file, else the summary.
func (f *facts) place(it *Item) {
	file, changed := f.src.diff.File(it.Path)
	switch {
	case it.General:
		it.ToSummary(ReasonGeneral)
	case f.src.unseen(it.Path):
		it.ToSummary(ReasonDiffWithheld)
	case !changed:
		it.ToSummary(ReasonNotInDiff)
	case file.Status == anchor.Deleted:
		it.unlinked = true
		f.placeOnFile(it, file, ReasonDeletedFile)
	case file.Binary:
		f.placeOnFile(it, file, ReasonBinaryFile)
	case it.Line == 0:
		f.placeOnFile(it, file, cmp.Or(it.reason, ReasonWholeFile))
	case !f.placeOnLines(it):
		f.placeOnFile(it, file, ReasonOutsideHunks)
	}
}

func (f *facts) placeOnLines(it *Item) bool {
	a, err := f.src.diff.Resolve(it.Path, it.FirstLine(), it.Line)
	if err != nil {
		if a, err = f.src.diff.Resolve(it.Path, it.Line, it.Line); err != nil {
			return false
		}
		it.reason = ReasonRangeNarrowed
	}
	it.outcome, it.Anchor = Inline, a
	f.offerFix(it)
	return true
}

func (f *facts) placeOnFile(it *Item, file anchor.File, why Reason) {
	if !f.snap.Capabilities.FileComments {
		it.ToSummary(why)
		return
	}
	it.redirect(OnFile, why)
	it.Anchor = anchor.Anchor{Path: file.Path, OldPath: file.OldPath}
}
