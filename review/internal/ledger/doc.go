// Package ledger reads and writes the hidden markers that hold all of a bot's state.
//
// A snapshot of the pull request and a bot's name go into [Read], and out comes a
// [Ledger]: the bodies that the account wrote, each with its [Stamp]. Text and a
// stamp go into a [Writer], and out comes a body to post.
package ledger
