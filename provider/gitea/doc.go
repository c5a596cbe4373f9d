// Package gitea posts reviews to a Gitea server.
//
// [provider.Config.BaseURL] is the server's web address, with its sub-path if
// it has one; a final /api/v1 is accepted too. The token needs the scopes
// write:repository and write:issue, and read:user unless
// [provider.Config.Account] gives the account's numeric id or its login.
//
// # What Gitea lacks
//
// A thread sits on one line, stays on that line number after a push, and cannot
// be replied to through the API. There are no file comments and no one-click
// suggestions. Threads can be resolved from Gitea 1.26 on.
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
