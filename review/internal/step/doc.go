// Package step describes the writes to a pull request, and what became of them.
//
// Stages put a [Step] for each write into a [List]. Package apply carries them out
// and records what it learns in a [Feedback], which the stages read when they plan
// again.
package step
