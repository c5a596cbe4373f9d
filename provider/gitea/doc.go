// Package gitea posts reviews to a Gitea or Forgejo server.
//
// [provider.Config.BaseURL] is the server's web address, with its sub-path if
// it has one; a final /api/v1 is accepted too. The token needs the scopes
// write:repository and write:issue, and read:user unless
// [provider.Config.Account] gives the account's numeric id or its login.
//
// # What Gitea lacks
//
// A thread sits on one line, and stays on that line number after a push. There
// are no file comments and no one-click suggestions. Threads can be resolved
// from Gitea 1.26 on, and replied to from 1.27 on. If the server lacks a route
// that its version promises, the call fails with [provider.ErrUnsupported] and
// the [Provider] stops claiming that capability.
//
// The server records a reply's line and not its parent, so each reply starts
// with a hidden HTML comment that names its thread. Snapshots leave that out.
// Other replies are those made after the review was published, which on Gitea
// 1.27 may take a look at the timeline.
//
// # Forgejo
//
// Forgejo is known by its version. It takes replies, but its threads cannot be
// resolved, and none is started on a removed line. It numbers a comment's line
// in the commit that wrote the line, so lines are read from the snippet instead.
//
// # Drafts
//
// Gitea stores a review comment by comment in the account's one pending review,
// then publishes all of that. A request that fails halfway leaves a draft
// behind. So a draft is reported as [provider.Snapshot.Draft] and never as
// threads, Submit fails with [provider.ErrDraftExists] while there is one, and
// submissions to one pull request take turns within a process.
//
// # Votes
//
// Only an administrator may dismiss a review, but an account's new vote
// dismisses its earlier ones. An approval without comments is withdrawn by
// deleting it. Any other vote is withdrawn by casting a request for changes
// and deleting that at once, which keeps every comment and reply and never
// approves. People who follow the pull request are notified of that request.
package gitea
