// Package life decides the state of each finding, and what blocks.
//
// Five things go into [Decide]: what the markers hold and what this run reports
// (the board), what happened to the code, what people and actions did to threads,
// and what the host declared the run to cover. Out comes a [Life] for each finding
// that an earlier run left. [Lives.Tally] adds this run's new findings, and says
// how many are open and whether any blocks; [Lives.GateHold] says what fails a gate.
//
// The threads, the summary, the vote, the status and the result only read these
// answers, so they cannot disagree.
package life
