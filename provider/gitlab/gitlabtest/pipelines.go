package gitlabtest

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

// Pipelines is the kind of pipeline that a push starts.
type Pipelines int

// The kinds of pipeline.
const (
	BranchPipelines        Pipelines = iota // on the head and the source branch
	MergeRequestPipelines                   // on the head and the merge request's own ref
	MergedResultsPipelines                  // on a trial merge
	NoPipelines                             // none, or none yet
)

// CI is how the project's own jobs fare in a new pipeline.
type CI string

// The ways for CI to go. The zero value passes.
const (
	CIRunning CI = "running"
	CIFailed  CI = "failed"
	CIManual  CI = "manual"  // there is only an optional manual job
	CISkipped CI = "skipped" // by "[ci skip]": there is no job
	CIInvalid CI = "invalid" // the configuration is broken: there is no job
)

// forkOffset makes the id of a project's fork from the project's.
const forkOffset = 1_000_000

type pipeline struct {
	id, project int64
	repo        *fakeforge.Repo
	sha, ref    string

	// commit is the merge request's commit that it tests, where its statuses are kept.
	commit string

	// ci is CISkipped too for a pipeline that was made to hold a status.
	ci CI
}

func (r *request) sourceProject() int64 {
	if r.settings.FromFork {
		return r.repo.ID + forkOffset
	}
	return r.repo.ID
}

func (r *request) addPipeline(p pipeline) *pipeline {
	p.id, p.repo = int64(9001+len(r.server.pipelines)), r.repo
	r.server.pipelines = append(r.server.pipelines, &p)
	return &p
}

// startPipelines gives a pipeline to each push to pr that has had none.
func (r *request) startPipelines(pr *fakeforge.PR) {
	info, state := pr.Info(), r.server.stateOf(pr.Ref())
	if r.settings.Pipelines == NoPipelines {
		return
	}
	for _, v := range pr.Versions() {
		if slices.ContainsFunc(state.pipelines, func(p *pipeline) bool { return p.commit == v.Head }) {
			continue
		}
		p := pipeline{project: r.sourceProject(), sha: v.Head, ref: info.Branch, commit: v.Head, ci: r.settings.CI}
		switch kind := r.settings.Pipelines; {
		case kind == MergedResultsPipelines && v.Head == info.Head:
			p.project, p.sha, p.ref = r.repo.ID, pr.TrialMerge(), fmt.Sprintf("refs/merge-requests/%d/merge", info.Ref.Number)
		case kind != BranchPipelines:
			p.ref = fmt.Sprintf("refs/merge-requests/%d/head", info.Ref.Number)
		}
		state.headPipeline = r.addPipeline(p)
		state.pipelines = append(state.pipelines, state.headPipeline)
	}
}

// result is GitLab's composite of the jobs. Only without any does a pipeline keep
// the result that it was made with.
func (p *pipeline) result() string {
	var states []string
	for _, j := range p.jobs() {
		states = append(states, j.state)
	}
	if len(states) == 0 && p.ci == CIInvalid {
		return "failed"
	}
	for _, state := range []string{"running", "pending", "failed", "canceled", "success"} {
		if slices.Contains(states, state) {
			return state
		}
	}
	return "skipped"
}

func (p *pipeline) ownJobs() []job {
	if p.ci == CISkipped || p.ci == CIInvalid {
		return nil
	}
	own := job{pipeline: p, state: cmp.Or(string(p.ci), "success")}
	own.ID, own.Name = p.id, "test"
	return []job{own}
}

// passesCI is the check behind "Pipelines must succeed".
func (r *request) passesCI() bool {
	p := r.state().headPipeline
	return p != nil && p.commit == r.pr.Head() && p.result() == "success"
}

func showPipeline(p *pipeline) object {
	return object{"id": p.id, "project_id": p.project, "sha": p.sha, "ref": p.ref, "status": p.result()}
}

func (r *request) listPipelines() {
	newestFirst := slices.Clone(r.state().pipelines)
	slices.Reverse(newestFirst)
	answerPage(r, newestFirst, showPipeline)
}
