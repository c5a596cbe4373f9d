// Package match tells which findings are on the pull request already. The placed
// findings, the ledger and the code go into [Pair], and out comes a [Board] that
// links each finding with the thread or summary entry that an earlier run gave it.
//
// Pair goes by keys, by what the reviewer claims and by how the code moved. Package
// reword looks at what is left over.
package match
