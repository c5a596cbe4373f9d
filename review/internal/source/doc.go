// Package source holds the code that a run may look at. The pull request's diff
// and whole files go in; lines, changes between commits and the repository's
// spelling of a written path come out.
//
// Nothing here waits for the network. Asked for a file that it lacks, [Code] notes
// the wish and answers that the file is unknown. Package remote then fetches all
// such files at once, and runs the asking stage again.
package source
