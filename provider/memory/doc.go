// Package memory is a forge that lives in memory, with no HTTP, for tests,
// examples and previews.
//
// [New] returns a provider that embeds a [fakeforge.Forge], so pull requests are
// opened, changed and inspected just as on the HTTP fakes. By default it can do
// what GitHub can. [WithCapabilities] takes things away, to show how a bot copes
// on a poorer forge.
//
// It is stricter than any real forge: it refuses what its capabilities rule out,
// lines that are not in one hunk of the diff, and bodies that are empty or too
// long, and a snapshot holds no more than its query asked for. Like GitHub, it
// takes comments on a closed pull request, and refuses a vote on the account's
// own pull request and a review beside the account's draft.
package memory
