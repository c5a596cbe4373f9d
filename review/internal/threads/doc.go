// Package threads plans the writes to this bot's own threads.
//
// [Tidy] takes the ledger, and returns the steps that undo what races and faults
// left. [Update] takes the findings' lives, and returns the edits, resolves and
// reopens that make existing threads agree with them. [Start] takes the board, and
// returns the new threads and the final placement of every finding.
package threads
