// Package gitlabtest is a fake GitLab for testing a bot without a network.
//
// [New] returns a [Server] that keeps merge requests and speaks the part of the
// REST API that the gitlab provider uses. Package fakeforge explains how to open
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
//   - Every refusal to approve or merge for lack of rights is a 401.
//
// [Settings] turns on the behaviour that depends on the instance or on timing.
package gitlabtest
