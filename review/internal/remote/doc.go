// Package remote is one call's view of a pull request on its forge.
//
// A [provider.Session] goes into [Read], and out comes a [PR] with a ledger and the
// code. [Guard] and [Recheck] return a refusal when the verdict is not about that
// pull request as it stands. Writes go through the PR too, so that its ledger
// shows them even while the forge's reads lag. [WithFiles] fetches the code that a stage
// asks for, and runs it again.
package remote
