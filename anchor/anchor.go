package anchor

// An Anchor is a run of lines on one side of one hunk.
type Anchor struct {
	// Path is the file's name after the change. OldPath is its name before, and
	// equals Path for a file that was added, deleted or changed in place.
	Path, OldPath string

	// Hunk counts the file's hunks from 0.
	Hunk int

	// Old is true when Lines count in the old file, as from [Map.ResolveOld].
	Old bool

	// Lines are consecutive. They belong to the [Map]: do not change them.
	Lines []Line
}

// Start returns the number of the first line, or 0 when there are no lines.
func (a Anchor) Start() int {
	if len(a.Lines) == 0 {
		return 0
	}
	return a.Lines[0].Number
}

// End returns the number of the last line, or 0 when there are no lines.
func (a Anchor) End() int {
	if len(a.Lines) == 0 {
		return 0
	}
	return a.Lines[len(a.Lines)-1].Number
}

// A Line is an added, removed or unchanged line of a hunk.
type Line struct {
	// Number counts from 1 in the new file, or in the old for a line of the old side.
	Number int

	// Old is an unchanged line's number in the old file. For an added line it is
	// the number of the next old line, which is how GitLab identifies it.
	Old int

	// New is the reverse of Old, and is set only on the old side: an unchanged
	// line's number in the new file, or for a removed line that of the next new one.
	New int

	// Added is found only on the new side, and Removed only on the old.
	Added, Removed bool

	// Text is the line without its ending, and Ending is "\n", "\r\n", or ""
	// on a last line that has none.
	Text, Ending string
}
