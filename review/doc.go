// Package review puts a verdict on a pull request.
//
//	poster, err := review.NewPoster(forge)
//	result, err := poster.Post(ctx, ref, verdict)
//
// [Poster.Post] works out the difference between what the verdict wants and what
// the pull request shows, and writes that. All state lives in hidden markers on the
// pull request, so calling it again after a crash, a push or a rebase posts only
// what is missing. The [Result] has one row for each finding, and [RemedyOf] tells a
// job queue what to do about an error.
//
// # Where a finding goes
//
// A finding gets a thread on its lines if one hunk of the diff holds them, or else
// on its last line, or else on its file. Failing all three it is shown in the
// summary, one comment that is edited in place. Only the 30 most severe get a
// thread. A finding that is there already is not posted again, and one that rewords
// an open thread is folded into the summary.
//
// # Authority
//
// A verdict is data. By default a Poster adds comments, keeps its own up to date,
// and requests changes when the verdict does. The rest takes the host's word:
// [WithComplete] to retire what is no longer reported, [WithApproval] or
// [Poster.Approve] to approve, [Poster.Merge] to merge, and [WithOthersThreads] to
// act on people's threads. A blocker, which is a finding that is critical, high or
// flagged, always prevents approval. [WithGate] and [WithStatus] let open findings
// hold a merge.
//
// # Later runs
//
// Each finding has an id and a [State]. It ends only on evidence: a run that covers it
// and did not fail no longer reports it, and for a model's finding its code has
// changed. A reviewer that looks only at what is new reads [Poster.History], posts
// with [WithIncremental], and ends findings by actions. [Poster.Answer] replies to a
// person.
//
// # Looking first
//
// [Poster.Plan] returns the steps without taking them. A host may print them, strike
// some, save them for another job, and hand them to [Poster.Apply].
//
// # Other layouts and rules
//
// [WithTemplates] changes how bodies read, and a [Rule] where findings go. The
// presets in the preset package are made of nothing else.
package review
