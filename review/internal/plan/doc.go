// Package plan calls the stages in order. A [Call], which holds what the verdict wants,
// a [Survey] of one snapshot and the feedback from earlier writes go into [Make]. Out
// comes a [Plan]: the steps that would make the pull request show what is wanted.
//
// Planning does no I/O. A run plans again after each phase of writes and is done
// when no step is left, so a rerun after a crash is no special case, and a dry run
// is the first plan, printed.
package plan
