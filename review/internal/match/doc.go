// Package match tells which findings are on the pull request already. The placed
// findings, the ledger and the code go into [Pair], and out comes a [Board] that
// links each finding with the thread or summary entry that an earlier run gave it.
//
// Pair goes by keys and by how the code moved. What is left over goes to a
// [dedup.Matcher], once in each call, to be recognised in other words.
package match
