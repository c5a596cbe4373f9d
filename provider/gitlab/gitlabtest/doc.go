// Package gitlabtest is a fake GitLab for testing a bot without a network.
//
// [New] returns a [Server] that keeps merge requests and speaks the part of the
// REST and GraphQL APIs that the gitlab provider uses. Package fakeforge explains how to open
// a merge request, act as the people on it, and inject faults.
//
// The fake is written from GitLab's documents, its source and others' reports,
// not from recordings, and is as awkward as they say:
//
//   - Quick actions in a note are run and dropped from its text.
//     [Server.QuickActions] lists them, so that a test can see one slip through.
//   - A position needs both paths, and both line numbers for an unchanged line.
//     A wrong start_sha gets a 500, and the note is stored all the same.
//   - After a push, a position follows its line or stays on the old head.
//   - Large files are listed without hunks, long lists of files are cut, and
//     asking for more than 30 files a page gets a 500.
//   - A role below Developer, which [fakeforge.NoResolveToken] stands for, gets a
//     403 for approving and a 401 for merging. Other refusals to approve are 401.
//   - A merge squashes when the merge request's box or the project says so,
//     whatever the call says.
//   - A request for changes is stored and answered with an error, as for an
//     account that is no assigned reviewer, and leaves an approval standing.
//   - A status is a job in a pipeline. One that matches no pipeline makes its own,
//     which can become the head pipeline and pass for CI. A pending one cannot be
//     made pending again.
//
// [Settings] turns on the behaviour that depends on the instance or on timing.
package gitlabtest
