package gitlab

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

var stateNames = map[provider.StatusState]string{
	provider.StatusPending: "pending",
	provider.StatusSuccess: "success",
	provider.StatusFailure: "failed",
}

func (j job) status() provider.Status {
	status := provider.Status{Name: j.Name, State: provider.StatusPending, Description: j.Description, URL: j.URL}
	switch j.State {
	case "success":
		status.State = provider.StatusSuccess
	case "failed", "canceling", "canceled", "skipped":
		status.State = provider.StatusFailure
	}
	return status
}

func newestStatus(jobs []job, name string) *provider.Status {
	var newest job
	for _, j := range jobs {
		if j.Name == name && j.ID > newest.ID {
			newest = j
		}
	}
	if newest.ID == 0 {
		return nil
	}
	return new(newest.status())
}

// readStatus returns nil too for a pipeline that the token may not see.
func (s *session) readStatus(ctx context.Context, mr mergeRequest, name string) (*provider.Status, error) {
	p, err := s.pipelineOf(ctx, mr, mr.pullRequest().Head)
	if p == nil {
		return nil, err
	}
	jobs, err := s.jobsOf(ctx, *p, name)
	if isHidden(err) {
		return nil, nil
	}
	return newestStatus(jobs, name), err
}

// SetStatus only ever adds a job to a pipeline that has real ones. Given no such
// pipeline, GitLab would make one of the status alone, and "Pipelines must
// succeed" would take that for CI.
func (s *session) SetStatus(ctx context.Context, commit string, status provider.Status) error {
	if err := status.Validate(); err != nil {
		return err
	}
	mr, err := s.readMergeRequest(ctx)
	if err != nil {
		return err
	}
	p, err := s.pipelineOf(ctx, mr, commit)
	if err != nil {
		return err
	}
	if p == nil {
		return failure(provider.ErrUnsupported, fmt.Sprintf("the merge request shows no pipeline for %q, and a status would become one that passes for CI", commit))
	}
	if len(s.mrURL) <= provider.MaxStatusURL {
		status.URL = cmp.Or(status.URL, s.mrURL)
	}
	err = s.addStatus(ctx, *p, status)
	if p.Project != mr.TargetProject && isHidden(err) {
		e := refusal(err)
		e.Kind, e.Permission = provider.ErrUnsupported, ""
		e.Message = "the pipeline runs in a fork where the token may not add to it, and a status in this project would pass for CI"
	} else if e := refusal(err); e.Permission == developerRole {
		e.Permission += ", or on a protected source branch the right to merge into it"
	}
	return err
}

func (s *session) addStatus(ctx context.Context, p pipeline, status provider.Status) error {
	jobs, err := s.jobsOf(ctx, p, "")
	if err != nil {
		return err
	}
	if now := newestStatus(jobs, status.Name); now != nil && *now == status {
		return nil
	}
	if !slices.ContainsFunc(jobs, func(j job) bool { return j.Name != status.Name && j.counts() }) {
		return failure(provider.ErrUnsupported, fmt.Sprintf("pipeline %d was skipped or could not start, and a status would make it pass with no CI", p.ID))
	}

	state := stateNames[status.State]
	stored, err := s.postJob(ctx, p, status, state)
	switch {
	case strings.Contains(refusal(err).Message, "Cannot transition status"):
		// A pending job cannot be made pending again. Cancelling ends it without
		// letting a merge through.
		if _, err = s.postJob(ctx, p, status, "canceled"); err != nil {
			return err
		}
	case err != nil || stored.status() == status:
		return err
	}
	// The job that was pending has ended, with old words where the new are empty.
	_, err = s.postJob(ctx, p, status, state)
	return err
}

func (s *session) postJob(ctx context.Context, p pipeline, status provider.Status, state string) (stored job, err error) {
	in := struct {
		Pipeline    int64  `json:"pipeline_id"`
		Ref         string `json:"ref"`
		Name        string `json:"name"`
		State       string `json:"state"`
		Description string `json:"description,omitempty"`
		URL         string `json:"target_url,omitempty"`
	}{p.ID, p.Ref, status.Name, state, status.Description, status.URL}
	err = s.send(transport.Repeatable(ctx), http.MethodPost, p.projectPath()+transport.Path("statuses", p.SHA), in, &stored)
	return stored, err
}
