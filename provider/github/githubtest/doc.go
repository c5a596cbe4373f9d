// Package githubtest is a fake GitHub for testing review bots, with no token
// and no network.
//
//	server := githubtest.New()
//	pr := server.OpenPR(fakeforge.NewPR{Base: before, Head: after})
//	forge, err := github.New(server.Config())
//	// Run the bot on forge and pr.Ref(), then look at pr.Threads().
//
// Package fakeforge has what people can do to the pull request, the log of
// requests and the faults. This package adds GitHub's REST and GraphQL APIs, as
// far as reviews need them, at github.com's paths and Enterprise Server's alike.
// It is built from GitHub's documents and its users' reports, checked against a
// few recordings, and is as awkward as they say:
//
//   - One comment off the diff gets a whole review refused.
//   - A review with no event is a draft, which blocks reviews and REST replies,
//     and swallows GraphQL replies.
//   - Closed pull requests and old commits take reviews.
//   - Each reply and lone comment adds a review with no body.
//   - A diff of more than 300 files or 20,000 lines is refused, and the list of
//     files ends at 3,000. A file with 1 MiB of diff takes no comment on a line.
//   - A token may create content with 80 requests a minute and 500 an hour.
//   - A bot's login ends in "[bot]", except as a GraphQL author. As with App
//     and Actions tokens, only GraphQL tells a bot who it is.
//
// [Settings] add the refusals that come and go, and [Server.InstallApp] lets a
// GitHub App mint tokens. A GraphQL field or argument that the fake does not know
// is an error.
package githubtest
