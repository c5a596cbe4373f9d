// Package bitbuckettest is a stateful fake of Bitbucket Cloud, for testing bots
// offline. It is built from the vendor's description of the API and from what
// other clients report, and is used like the other fakes: see [fakeforge].
//
// It is as awkward as the service:
//
//   - A pull request names its commits by twelve digits.
//   - Its diff is behind a redirect, and a large one times out with status 555.
//   - A comment is stored wherever it says it is, on the newest commit, and
//     stays on its line number after a push.
//   - Comments come as one flat list, with deleted ones and one's own drafts.
//     It says which are outdated, and who resolved them, only when "fields" asks.
//   - A build needs a URL and a key of at most 40 characters. Each branch has
//     its own build of a key: see [RefName].
//   - Resolving twice gives 409, reopening twice 404, and a general comment
//     cannot be resolved.
//   - [fakeforge.NoIdentityToken] is an access token: /user refuses it, and it
//     works only as a bearer.
//   - A merge takes whatever the head is, and may be queued.
//   - A suggestion cannot be applied.
package bitbuckettest
