// Package source holds the code that a run may look at. The pull request's diff
// and whole files go in. Out come the lines at a [Place], the [Change] between two
// commits, and whether the pull request itself has changed something since an earlier head.
//
// Nothing here waits for the network. Asked for a file that it lacks, [Code] notes
// the wish and answers that the file is unknown. Package remote then fetches all
// such files at once, and runs the asking stage again.
package source
