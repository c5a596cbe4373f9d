package gitlab

import (
	"cmp"
	"context"
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

// A pipeline may run in a fork, and on a trial merge rather than on the head.
type pipeline struct {
	ID      int64       `json:"id"`
	Project json.Number `json:"project_id"`
	SHA     string      `json:"sha"`
	Ref     string      `json:"ref"`
}

func (p pipeline) projectPath() string {
	return apiRoot + transport.Path("projects", p.Project.String())
}

// A job is a step of a pipeline, or a status that was set on it.
type job struct {
	ID           int64  `json:"id"`
	Pipeline     int64  `json:"pipeline_id"`
	Name         string `json:"name"`
	State        string `json:"status"`
	Description  string `json:"description"`
	URL          string `json:"target_url"`
	AllowFailure bool   `json:"allow_failure"`
}

// counts reports whether the job has a say in its pipeline's result.
func (j job) counts() bool { return j.State != "skipped" && (j.State != "manual" || !j.AllowFailure) }

// pipelineOf returns the pipeline that tests commit, or nil. For the head that can
// only be the head pipeline, as no other decides a merge, and a status on another
// can make it the head pipeline.
func (s *session) pipelineOf(ctx context.Context, mr mergeRequest, commit string) (*pipeline, error) {
	var candidates []pipeline
	if !provider.SameCommit(commit, mr.pullRequest().Head) {
		newest, err := listOf[pipeline](s.conn, s.mr+"/pipelines", nil).page(ctx, 1)
		if err != nil {
			return nil, err
		}
		candidates = newest.items
	} else if mr.HeadPipeline != nil {
		candidates = []pipeline{*mr.HeadPipeline}
	}
	for _, p := range candidates {
		tested, err := s.commitTestedBy(ctx, p)
		if err != nil {
			return nil, err
		}
		if provider.SameCommit(tested, commit) {
			p.Project = cmp.Or(p.Project, mr.SourceProject)
			return &p, nil
		}
	}
	return nil, nil
}

// commitTestedBy looks through the trial merge of a merged results pipeline. It
// returns "" if GitLab has pruned that.
func (s *session) commitTestedBy(ctx context.Context, p pipeline) (string, error) {
	if !strings.HasPrefix(p.Ref, "refs/merge-requests/") || !strings.HasSuffix(p.Ref, "/merge") {
		return p.SHA, nil
	}
	parents, err := s.Parents(ctx, p.SHA)
	switch {
	case len(parents) == 2:
		return parents[1], nil
	case isHidden(err):
		return "", nil
	}
	return "", err
}

// jobsOf lists the jobs that have not been retried: those of a name, or with "" all.
func (s *session) jobsOf(ctx context.Context, p pipeline, name string) ([]job, error) {
	query := url.Values{"ref": {p.Ref}, "pipeline_id": {strconv.FormatInt(p.ID, 10)}}
	if name != "" {
		query.Set("name", name)
	}
	jobs, err := listOf[job](s.conn, p.projectPath()+transport.Path("repository", "commits", p.SHA, "statuses"), query).all(ctx)
	// Old versions ignore the pipeline in the query.
	return slices.DeleteFunc(jobs, func(j job) bool { return j.Pipeline != 0 && j.Pipeline != p.ID }), err
}
