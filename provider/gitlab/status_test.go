package gitlab_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/gitlab/gitlabtest"
)

func gate(state provider.StatusState, description string) provider.Status {
	return provider.Status{Name: "review", State: state, Description: description, URL: "https://ci.test/1"}
}

func (f *fixture) setStatus(state provider.StatusState) error {
	return f.SetStatus(f.t.Context(), f.pr.Head(), gate(state, ""))
}

func (f *fixture) mergeable() bool {
	return strings.Contains(string(f.fakeReply("")), `"detailed_merge_status":"mergeable"`)
}

// gated returns a merge request in a project where pipelines must succeed.
func gated(t *testing.T, project gitlabtest.Settings) *fixture {
	f := setup(t, renamed())
	project.PipelinesMustSucceed = true
	f.server.Configure(project)
	return f
}

// onEveryPipeline runs test for each place in which a token can add to a pipeline.
func onEveryPipeline(t *testing.T, test func(*testing.T, gitlabtest.Settings)) {
	for name, project := range map[string]gitlabtest.Settings{
		"branch":                   {},
		"merge request":            {Pipelines: gitlabtest.MergeRequestPipelines},
		"merged results":           {Pipelines: gitlabtest.MergedResultsPipelines},
		"merged results of a fork": {Pipelines: gitlabtest.MergedResultsPipelines, FromFork: true},
		"fork":                     {FromFork: true, DeveloperOfFork: true},
	} {
		t.Run(name, func(t *testing.T) { test(t, project) })
	}
}

func TestStatusGatesAMergeBesideRealCI(t *testing.T) {
	onEveryPipeline(t, func(t *testing.T, project gitlabtest.Settings) {
		f := gated(t, project)
		for _, state := range []provider.StatusState{provider.StatusPending, provider.StatusFailure, provider.StatusSuccess} {
			f.want(f.setStatus(state), nil)
			equal(t, f.snapshot(provider.Query{Status: "review"}).Status, new(gate(state, "")))
			equal(t, f.mergeable(), state == provider.StatusSuccess)
		}
	})
}

func TestStatusNeverStandsInForCI(t *testing.T) {
	onEveryPipeline(t, func(t *testing.T, project gitlabtest.Settings) {
		for ci, want := range map[gitlabtest.CI]error{
			gitlabtest.CIRunning: nil,
			gitlabtest.CIFailed:  nil,
			gitlabtest.CIManual:  provider.ErrUnsupported,
			gitlabtest.CISkipped: provider.ErrUnsupported,
			gitlabtest.CIInvalid: provider.ErrUnsupported,
		} {
			project.CI = ci
			f := gated(t, project)
			f.want(f.setStatus(provider.StatusSuccess), want)
			equal(t, f.mergeable(), false)

			// The usual way to set a status does fall into the trap.
			if want != nil || project.Pipelines != gitlabtest.BranchPipelines {
				f.setStatusOnTheBranch()
				equal(t, f.mergeable(), true)
			}
		}
	})
}

func (f *fixture) setStatusOnTheBranch() {
	body := fmt.Sprintf(`{"state": "success", "ref": %q}`, f.pr.Info().Branch)
	req := httptest.NewRequest(http.MethodPost, fmt.Sprintf("/api/v4/projects/%d/statuses/%s", f.pr.Repo().ID, f.pr.Head()), strings.NewReader(body))
	req.Header.Set("Private-Token", fakeforge.FullToken)
	f.server.ServeHTTP(httptest.NewRecorder(), req)
}

func TestStatusIsRefusedUntilAPushHasItsPipeline(t *testing.T) {
	onEveryPipeline(t, func(t *testing.T, project gitlabtest.Settings) {
		f := gated(t, project)
		reviewed := f.pr.Head()
		f.want(f.setStatus(provider.StatusFailure), nil)
		project.Pipelines, project.PipelinesMustSucceed = gitlabtest.NoPipelines, true
		f.server.Configure(project)
		f.pr.Push(fakeforge.Edit{})

		f.want(f.setStatus(provider.StatusSuccess), provider.ErrUnsupported)
		f.want(f.SetStatus(t.Context(), reviewed, gate(provider.StatusSuccess, "")), nil)
		equal(t, f.snapshot(provider.Query{Status: "review"}).Status, nil)
		equal(t, f.mergeable(), false)
	})
}

func TestRefusedStatusSaysWhy(t *testing.T) {
	for why, project := range map[string]gitlabtest.Settings{
		"no pipeline": {Pipelines: gitlabtest.NoPipelines},
		"fork":        {FromFork: true, CI: gitlabtest.CIFailed},
		"skipped":     {CI: gitlabtest.CISkipped},
	} {
		f := gated(t, project)
		err := f.setStatus(provider.StatusSuccess)
		if f.want(err, provider.ErrUnsupported); !strings.Contains(err.Error(), why) {
			t.Errorf("%v does not say %q", err, why)
		}
		equal(t, len(f.pr.Statuses(f.pr.Head())), 0)
	}
	f := setup(t, renamed())
	f.want(f.withToken(fakeforge.NoResolveToken).setStatus(provider.StatusSuccess), provider.ErrForbidden)
}

func TestEveryStatusCanFollowEveryOther(t *testing.T) {
	var all []provider.Status
	for _, state := range []provider.StatusState{provider.StatusPending, provider.StatusFailure, provider.StatusSuccess} {
		all = append(all, gate(state, ""), gate(state, "Words."))
	}
	for _, fault := range []fakeforge.Fault{fakeforge.NoFault, fakeforge.LostReply} {
		synctest.Test(t, func(t *testing.T) {
			for _, first := range all {
				for _, second := range all {
					f := setup(t, renamed())
					f.want(f.SetStatus(t.Context(), f.pr.Head(), first), nil)
					f.server.ResetRequests()
					f.server.FailNextWrite(fault)
					f.want(f.SetStatus(t.Context(), f.pr.Head(), second), nil)
					equal(t, f.snapshot(provider.Query{Status: "review"}).Status, &second)
					equal(t, len(f.server.Writes()) == 0, first == second)
					for _, between := range f.pr.Statuses(f.pr.Head())[1:] {
						if between.State == provider.StatusSuccess && second.State != provider.StatusSuccess {
							t.Errorf("from %+v to %+v, the gate was open for a moment", first, second)
						}
					}
				}
			}
		})
	}
}

func TestStatusIsSentAgainAfterAConflict(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, busy := setup(t, renamed()), true
		f = f.with(func(cfg *provider.Config) {
			cfg.HTTPClient = &http.Client{Transport: roundTrip(func(r *http.Request) (*http.Response, error) {
				if busy && r.Method == http.MethodPost {
					busy = false
					return &http.Response{StatusCode: http.StatusConflict, Body: http.NoBody}, nil
				}
				return f.server.Client().Transport.RoundTrip(r)
			})}
		})
		f.want(f.setStatus(provider.StatusFailure), nil)
		equal(t, len(f.pr.Statuses(f.pr.Head())), 1)
	})
}
