// Package fakeforge is the state and the plumbing that the fake forges share.
// It is deterministic, safe for concurrent use, and at home in a
// testing/synctest bubble.
//
// # For hosts
//
// Each fake (githubtest, gitlabtest and so on) embeds a [Server], and the
// in-memory provider embeds a [Forge], so a bot is tested alike on all of them:
//
//	forge := githubtest.New()
//	pr := forge.OpenPR(fakeforge.NewPR{
//		Base: fakeforge.Files{"a.go": "package a\n"},
//		Head: fakeforge.Files{"a.go": "package a\n\nvar x int\n"},
//	})
//	gh, err := github.New(forge.Config())
//	// Run the bot on gh and pr.Ref(), then look at pr.Threads(), or print pr.
//
// The methods of [PR] are what people do (push, retarget, reply, react, resolve,
// apply a suggestion, dismiss a vote) and what they see, statuses included.
// [Server.Requests] lists what the bot sent, and [Server.OnRequest] lets a test
// push, close or inject a [Fault] at any request.
//
// # For authors of fakes
//
// Hosts need nothing in this section. A fake describes its forge in a [Wire]
// and embeds the result of [NewServer]. Its handlers run one at a time. They get
// the credential and the body from [CallOf], the conversation from [Call.PR] as
// a [Store], and commits and diffs from a [Repo]. The state checks nothing:
// refusing what the forge refuses is the fake's job. [WriteJSON], [Page],
// [FindSuggestion], [ReplaceLines] and [ApplyWholeLines] cover the chores.
package fakeforge
