// Package preset holds five published review workflows, each as one
// [review.Option]:
//
//   - [Dual] posts the verdict of two models as one review for each round.
//   - [Workbench] comments on added lines and gathers the rest in one comment.
//   - [Graded] tags blockers, asks questions and keeps one summary thread.
//   - [ADK] sorts findings into friendly categories and verifies thread actions.
//   - [Plain] writes as a person would: no labels, no footer, and often nothing.
//
// Give one to [review.NewPoster], or get it by name from [Named]. Options that
// follow it override its own. Each takes a verdict of any format, on any forge.
//
// A preset is a [review.Rule], templates and public options, so it also shows how
// to write a workflow of your own. It cannot lose a finding: what its workflow
// drops is withheld or in the summary, with a reason. Nor does it grant authority:
// approving, touching other people's threads and retiring findings still take
// [review.WithApproval], [review.WithOthersThreads] and [review.WithComplete].
//
// The other functions are for the host's side of a workflow. Most turn a
// [review.Result] into what that workflow reports, and none sends a request.
package preset
