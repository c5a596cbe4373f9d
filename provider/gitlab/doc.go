// Package gitlab is the provider for GitLab.com and self-managed GitLab 15.7 or
// later.
//
// [provider.Config.BaseURL] is the instance's web address, with any path
// prefix, and defaults to https://gitlab.com. A final "/api/v4" is accepted.
// A [provider.Ref] holds the group with its subgroups ("shop/backend"), the
// project, and the number that follows the "!".
//
// The token is a personal, project or group access token, or an OAuth token,
// with the api scope; read_api is enough for a dry run. Resolving other
// people's threads, voting, setting a status and merging also need the Developer role. A CI
// job token cannot write notes.
//
// GitLab differs from other forges in these ways:
//
//   - Each thread is a request of its own. Draft notes are not used, because
//     publishing them also publishes a person's drafts, and silently drops any
//     whose position is bad.
//   - An informational general comment is a plain note, which does not block a
//     merge. A reply makes it a thread, which can then be resolved.
//   - Requesting changes takes GitLab 18.9 on a paid tier, and comments on a
//     whole file take 16.4. [provider.Snapshot.Capabilities] says what an
//     instance has. The account is not made a reviewer.
//   - A merge sets the merge request's squash box to suit the strategy. Where
//     the project's settings rule the strategy out, it fails with
//     [provider.ErrNotMergeable].
//   - A status is a job in the merge request's head pipeline. Without a pipeline
//     that has jobs of its own it would pass for CI, so setting it then fails
//     with [provider.ErrUnsupported].
//   - A merge request does not say whether its project is public, so
//     [provider.PullRequest.Public] is false.
//   - A line that starts with a quick action, such as "/close", is run with the
//     token's rights. The review package defuses them; bodies given straight to
//     a session are sent as they are.
package gitlab
