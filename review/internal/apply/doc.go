// Package apply writes until the plan is empty.
//
// A pull request, a first plan and a way to plan again go into [Converge]. It sends
// one phase of steps, reads back what it must, and records what it learns in the
// [step.Feedback] from which the next plan is made. Out comes a [Report]: the last
// plan, and the steps that were carried out.
package apply
