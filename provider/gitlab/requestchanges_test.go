package gitlab_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/gitlab"
	"github.com/reviewpost/reviewpost/provider/gitlab/gitlabtest"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

var standingRequest = provider.Vote{Event: provider.EventRequestChanges}

func TestRequestForChangesReplacesAnApprovalAndBlocksUntilLifted(t *testing.T) {
	f := setup(t, renamed())
	f.pr.StartDraft(fakeforge.Bot, fakeforge.Position{}, "A person's draft.")
	f.pr.Review(fakeforge.Reviewer, provider.EventRequestChanges, "")
	equal(t, f.snapshot(provider.Query{}).Vote, provider.Vote{})
	f.pr.DismissVote(fakeforge.Reviewer)

	f.want(f.approve(f.pr.Head()), nil)
	f.want(f.requestChanges(), nil)
	equal(t, f.snapshot(provider.Query{OnlyNew: true}).Vote, standingRequest)
	equal(t, strings.Contains(string(f.fakeReply("/approvals")), `"user_has_approved":false`), true)
	f.want(f.Merge(t.Context(), f.pr.Head(), provider.MergeCommit), provider.ErrNotMergeable)

	f.want(f.withToken(fakeforge.NoResolveToken).Withdraw(t.Context(), standingRequest, ""), provider.ErrForbidden)
	f.want(f.Withdraw(t.Context(), standingRequest, ""), nil)
	f.want(f.Merge(t.Context(), f.pr.Head(), provider.MergeCommit), nil)
	equal(t, len(f.pr.Drafts()), 1)
}

func TestRequestForChangesIsBelievedOnlyWhenListed(t *testing.T) {
	f := setup(t, renamed())
	f.want(f.withToken(fakeforge.NoResolveToken).requestChanges(), provider.ErrEventRefused)

	f.server.OnRequest(func(r fakeforge.Request) fakeforge.Fault {
		f.server.Configure(gitlabtest.Settings{FreeTier: r.Write})
		return fakeforge.NoFault
	})
	f.want(f.requestChanges(), provider.ErrEventRefused)
}

func TestVoteIsNotGuessedWhenGraphQLFails(t *testing.T) {
	const reply = `[{"data": {"project": {"mergeRequest": {"approvedBy": {"nodes": []}}}}}, {"errors": [{"message": "Timeout on MergeRequest"}]}]`
	f := setup(t, renamed()).answering("/graphql", http.StatusOK, reply)
	_, err := f.Snapshot(t.Context(), provider.Query{})
	f.want(err, provider.ErrUnavailable)
}

func TestPostThatRequestsChangesOnEveryKindOfInstance(t *testing.T) {
	for name, tt := range map[string]struct {
		instance gitlabtest.Settings
		token    string
		heldBy   review.Reason
	}{
		"paid tier":           {},
		"first version":       {instance: gitlabtest.Settings{Version: "18.9.0-ee"}},
		"before the mutation": {instance: gitlabtest.Settings{Version: "18.8.4-ee"}, heldBy: review.ReasonUnsupported},
		"oldest version":      {instance: gitlabtest.Settings{Version: "15.7.0-ee"}, heldBy: review.ReasonUnsupported},
		"Community Edition":   {instance: gitlabtest.Settings{Version: "19.2.0"}, heldBy: review.ReasonUnsupported},
		"free tier":           {instance: gitlabtest.Settings{FreeTier: true}, heldBy: review.ReasonUnsupported},
		"no GraphQL":          {instance: gitlabtest.Settings{NoGraphQL: true}, heldBy: review.ReasonUnsupported},
		"Reporter role":       {token: fakeforge.NoResolveToken, heldBy: review.ReasonEventRefused},
	} {
		t.Run(name, func(t *testing.T) {
			f := setup(t, renamed())
			f.server.Configure(tt.instance)
			f.pr.StartDraft(fakeforge.Bot, fakeforge.Position{}, "A person's draft.")
			cfg := f.server.Config()
			if tt.token != "" {
				cfg.Token = tt.token
			}
			forge, err := gitlab.New(cfg)
			f.want(err, nil)
			poster, err := review.NewPoster(forge)
			f.want(err, nil)
			v := &verdict.Verdict{
				HeadSHA: f.pr.Head(), Decision: verdict.RequestChanges,
				Findings: []verdict.Finding{{Path: "text.py", Line: 1, Severity: verdict.High, Body: "Unused."}},
			}

			result, err := poster.Post(t.Context(), f.pr.Ref(), v)
			f.want(err, nil)
			equal(t, result.EventReason, tt.heldBy)
			equal(t, f.snapshot(provider.Query{}).Vote == standingRequest, tt.heldBy == "")
			equal(t, len(f.pr.Drafts()), 1)

			f.server.ResetRequests()
			_, err = poster.Post(t.Context(), f.pr.Ref(), v)
			f.want(err, nil)
			if tt.token == "" { // a role is learnt only by trying
				equal(t, len(f.server.Writes()), 0)
			}
		})
	}
}
