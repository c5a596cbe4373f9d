// Package azuredevopstest is a stateful fake of Azure DevOps, for testing bots
// offline. It is built from the vendor's documents and from what other clients
// report, and is used like the other fakes: see [fakeforge]. The owner in a
// pull request's Ref is its project.
//
// It is as awkward as the service:
//
//   - An unknown token gets a sign-in page with status 203.
//   - A thread is stored wherever it says it is. [Detached] tells a bad place.
//   - A suggestion replaces the characters that its thread covers, not lines.
//   - The list of threads holds notices and deleted comments. Positions follow
//     a push only on request, then only some do, and an edited line is not marked.
//   - JSON errors start with a byte order mark. Some refusals are explained only
//     in X-TFS-ServiceError, and some as {"value": {"Message"}}.
//   - The first read of a pull request after a push still names the old head.
//   - Statuses add up, and those of every iteration come in one list.
//   - Completion is queued, and ends or fails at a later read.
//   - A vote that does not say that its reviewer is required makes them optional.
package azuredevopstest
