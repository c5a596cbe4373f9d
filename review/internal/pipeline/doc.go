// Package pipeline wires the stages together for each call of a Poster: read and guard,
// place, match, the host's rules, plan, and apply.
//
// In goes a [Request]: the host's settings, a session and, for most calls, a verdict.
// Out come the first plan and what was written, from which each finding's [Fate] is read.
package pipeline
