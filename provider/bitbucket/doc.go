// Package bitbucket is the provider for Bitbucket Cloud. Data Center has
// another API, and is not supported.
//
//	forge, err := bitbucket.New(provider.Config{Token: apiToken, Username: email})
//
// [provider.Config.BaseURL] defaults to the hosted service, and
// [provider.Ref.Owner] is the workspace. The address of a test server may be
// given with or without its final "/2.0".
//
// # Tokens
//
// An API token goes with its owner's e-mail address, in
// [provider.Config.Username]. It needs the scopes read:pullrequest:bitbucket,
// read:repository:bitbucket and read:user:bitbucket, and
// write:pullrequest:bitbucket to vote or merge.
//
// A repository, project or workspace access token goes alone. It needs the scope
// pullrequest, and pullrequest:write to vote or merge. It cannot ask whose it is,
// so [provider.Config.Account] must give its UUID, with or without braces. That
// is the user.uuid of any comment made with the token.
//
// # What differs from other forges
//
//   - The hashes of a pull request's head and base have twelve digits. Compare
//     them with [provider.SameCommit].
//   - Each thread is a request of its own, out of 1,000 an hour.
//   - Only a status is tied to a commit. A comment lands on the newest one, a vote
//     outlives a push unless the repository resets it, and a push in the instant
//     between Merge's check of the head and its request is merged too.
//   - A status is a build of the source branch, and links to the pull request
//     unless it has a URL. For a fork, the token needs access to the fork.
//   - HTML is shown as text. There are no one-click suggestions and no likes,
//     and general comments cannot be resolved.
//   - When Bitbucket gives up on a large diff, only the wanted files are read.
package bitbucket
