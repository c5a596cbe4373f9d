package gitlabtest

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

// A job is one of a pipeline's own, or a status that was set on it.
type job struct {
	fakeforge.Status
	pipeline *pipeline
	state    string
}

// jobDetail is the Extra of a status that came through the API.
type jobDetail struct {
	pipeline *pipeline
	state    string
}

var (
	statusStates = map[string]provider.StatusState{
		"pending": provider.StatusPending, "running": provider.StatusPending, "success": provider.StatusSuccess,
		"failed": provider.StatusFailure, "canceled": provider.StatusFailure,
	}
	jobStates = map[provider.StatusState]string{provider.StatusPending: "pending", provider.StatusSuccess: "success", provider.StatusFailure: "failed"}
)

// jobs leaves out retried ones. A status that a test stored directly is on every
// pipeline of its commit.
func (p *pipeline) jobs() []job {
	own := slices.DeleteFunc(p.repo.Statuses(p.commit), func(s fakeforge.Status) bool {
		detail, posted := s.Extra.(jobDetail)
		return posted && detail.pipeline != p
	})
	jobs := p.ownJobs()
	for _, s := range fakeforge.Newest(own) {
		detail, _ := s.Extra.(jobDetail)
		jobs = append(jobs, job{Status: s, pipeline: p, state: cmp.Or(detail.state, jobStates[s.State])})
	}
	return jobs
}

func showJob(j job) object {
	return object{
		"id": j.ID, "pipeline_id": j.pipeline.id, "sha": j.pipeline.sha, "ref": j.pipeline.ref, "name": j.Name, "status": j.state,
		"description": nullable(j.Description), "target_url": nullable(j.URL), "allow_failure": j.state == "manual",
	}
}

// matchingPipelines returns the project's pipelines on the commit in the path, oldest
// first. An empty ref or an id of 0 matches any.
func (r *request) matchingPipelines(ref string, id int64) []*pipeline {
	for _, pr := range r.repo.PRs() {
		r.startPipelines(pr)
	}
	return slices.DeleteFunc(slices.Clone(r.server.pipelines), func(p *pipeline) bool {
		return p.project != r.project || p.sha != r.param("sha") || ref != "" && p.ref != ref || id != 0 && p.id != id
	})
}

func (r *request) listStatuses() {
	query := r.URL.Query()
	var jobs []job
	for _, p := range r.matchingPipelines(query.Get("ref"), int64(r.QueryInt("pipeline_id", 0))) {
		jobs = append(jobs, p.jobs()...)
	}
	answerPage(r, slices.DeleteFunc(jobs, func(j job) bool { return query.Has("name") && j.Name != query.Get("name") }), showJob)
}

func (r *request) createStatus() {
	var in struct {
		Pipeline    int64  `json:"pipeline_id"`
		Ref         string `json:"ref"`
		Name        string `json:"name"`
		State       string `json:"state"`
		Description string `json:"description"`
		URL         string `json:"target_url"`
	}
	_, known := r.repo.Commit(r.param("sha"))
	switch {
	case !r.decode(&in):
		return
	case statusStates[in.State] == "":
		r.badParameter("state does not have a valid value")
		return
	case !known:
		r.notFound("Commit")
		return
	case r.belowDeveloper() || r.project != r.repo.ID && !r.settings.DeveloperOfFork:
		r.refuse(http.StatusForbidden, "")
		return
	}

	p := r.pipelineForStatus(in.Ref, in.Pipeline)
	status := provider.Status{Name: cmp.Or(in.Name, "default"), State: statusStates[in.State], Description: in.Description, URL: in.URL}
	for _, j := range p.jobs() {
		switch {
		case j.Name != status.Name || j.Author != r.Account || j.State != provider.StatusPending:
		case in.State == "pending" || in.State == j.state:
			event := map[string]string{"pending": "enqueue", "running": "run"}[in.State]
			r.answer(http.StatusBadRequest, object{"message": "Cannot transition status via :" + event + " from :" + j.state})
			return
		default: // an unfinished job is updated, and only with what is not blank
			status.Description, status.URL = cmp.Or(status.Description, j.Description), cmp.Or(status.URL, j.URL)
		}
	}
	stored, _ := r.repo.AddStatus(p.commit, fakeforge.Status{Status: status, Author: r.Account, Extra: jobDetail{p, in.State}})
	r.answer(http.StatusCreated, showJob(job{Status: stored, pipeline: p, state: in.State}))
}

// pipelineForStatus acts as the most lenient versions do. It makes a pipeline if
// none matches, and one on the tip of a source branch becomes the head pipeline.
func (r *request) pipelineForStatus(ref string, id int64) *pipeline {
	var p *pipeline
	if matching := r.matchingPipelines(ref, id); len(matching) > 0 {
		p = matching[len(matching)-1]
	} else {
		p = r.addPipeline(pipeline{project: r.project, sha: r.param("sha"), ref: ref, commit: r.param("sha"), ci: CISkipped})
	}
	for _, pr := range r.repo.PRs() {
		if info := pr.Info(); p.sha == info.Head && cmp.Or(p.ref, info.Branch) == info.Branch {
			r.server.stateOf(info.Ref).headPipeline = p
		}
	}
	return p
}
