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
// people's threads, approving and merging also need the Developer role. A CI
// job token cannot write notes.
//
// GitLab differs from other forges in these ways:
//
//   - Each thread is a request of its own. Draft notes are not used, because
//     publishing them also publishes a person's drafts, and silently drops any
//     whose position is bad.
//   - An informational general comment is a plain note, which does not block a
//     merge. A reply makes it a thread, which can then be resolved.
//   - Changes cannot be requested: that takes an assigned reviewer, and not
//     every edition can lift the request. Open threads block a merge instead,
//     where the project asks for that.
//   - Whether a merge adds a merge commit is the project's setting. The
//     strategy decides only whether commits are squashed.
//   - A merge request does not say whether its project is public, so
//     [provider.PullRequest.Public] is false.
//   - A line that starts with a quick action, such as "/close", is run with the
//     token's rights. The review package defuses them; bodies given straight to
//     a session are sent as they are.
package gitlab
