// Package giteatest is a fake Gitea server for testing review bots. It needs no
// network, and is used like the other fakes: see [fakeforge].
//
// It is as awkward as Gitea 1.25.5, whose answers a test compares with its own:
//
//   - Any path and line is accepted. A comment outside the diff just has no snippet.
//   - A review is stored comment by comment. A failure leaves a draft, which the
//     account's next review publishes.
//   - A misspelt event answers 200 and leaves a draft.
//   - The list of reviews has no Link header, and counts drafts that it hides.
//   - Comments stay on their line numbers after a push.
//   - Deleting a review deletes the replies to its comments.
//
// [Server.SetVersion] turns it into a later Gitea, which can resolve threads and
// reply, or into Forgejo. The same test passes against Gitea 1.27.3.
package giteatest
