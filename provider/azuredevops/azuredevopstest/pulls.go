package azuredevopstest

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

var pullStatuses = map[provider.State]string{provider.Open: "active", provider.Closed: "abandoned", provider.Merged: "completed"}

var strategies = map[string]provider.MergeStrategy{
	"noFastForward": provider.MergeCommit,
	"squash":        provider.Squash,
	"rebase":        provider.Rebase,
	"rebaseMerge":   provider.RebaseMerge,
}

// A completion is a merge that waits in the queue.
type completion struct {
	head      string
	strategy  provider.MergeStrategy
	readsLeft int
}

// RequireResolvedThreads turns the comment-resolution policy on or off for
// every pull request. Under it, an active or pending thread blocks completion.
func (s *Server) RequireResolvedThreads(required bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requireResolved = required
}

// DelayCompletion keeps each later completion queued for n reads of its pull
// request. By default the first read sees how it ended.
func (s *Server) DelayCompletion(n int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.completionDelay = n
}

func getPullRequest(r *request) reply {
	r.state.advanceCompletion(r.pr.PR)
	view := r.state.view(r.pr.PR)
	r.state.tried = len(r.pr.Versions()) - 1
	return success(view)
}

func (p *pullState) advanceCompletion(pr *fakeforge.PR) {
	c := p.completion
	if c == nil {
		return
	}
	if c.readsLeft--; c.readsLeft >= 0 {
		return
	}
	p.completion = nil
	if info := pr.Info(); info.State == provider.Open && info.Head == c.head && !info.Unmergeable {
		pr.Merge(c.strategy)
	}
}

func (p *pullState) view(pr *fakeforge.PR) pullRequest {
	info, versions := pr.Info(), pr.Versions()
	if info.State != provider.Open {
		p.tried = len(versions) - 1
	}
	view := pullRequest{
		ID:                    info.Ref.Number,
		Status:                pullStatuses[info.State],
		Title:                 info.Title,
		Description:           info.Description,
		CreatedBy:             identityOf(info.Author),
		SourceRefName:         "refs/heads/" + info.Branch,
		TargetRefName:         "refs/heads/" + info.Target,
		LastMergeSourceCommit: commit{CommitID: versions[p.tried].Head},
		LastMergeTargetCommit: commit{CommitID: info.Base},
		Reviewers:             p.reviewersOf(pr),
		SupportsIterations:    true,
	}
	view.Repository.Name, view.Repository.Project.Name, view.Repository.Project.Visibility = info.Ref.Repo, info.Ref.Owner, "private"
	if info.Public {
		view.Repository.Project.Visibility = "public"
	}
	switch {
	case p.completion != nil || p.tried < len(versions)-1:
		view.MergeStatus = "queued"
	case info.Unmergeable:
		view.MergeStatus = "conflicts"
	default:
		view.MergeStatus, view.LastMergeCommit.CommitID = "succeeded", cmp.Or(info.MergeCommit, info.TrialMerge)
	}
	return view
}

func findPullRequests(r *request) reply {
	wanted := cmp.Or(r.query("searchCriteria.status"), "active")
	source := r.query("searchCriteria.sourceRefName")
	var found []pullRequest
	for _, pr := range slices.Backward(r.repo.PRs()) {
		view := r.server.stateOf(pr).view(pr)
		if (wanted == "all" || wanted == view.Status) && (source == "" || source == view.SourceRefName) {
			found = append(found, view)
		}
	}
	page, _ := window(r, found)
	return collectionOf(page)
}

func completePullRequest(r *request) reply {
	var in struct {
		Status                string
		LastMergeSourceCommit commit
		CompletionOptions     struct{ MergeStrategy string }
	}
	err := r.Decode(&in)
	strategy, known := strategies[cmp.Or(in.CompletionOptions.MergeStrategy, "noFastForward")]
	pin, info := in.LastMergeSourceCommit.CommitID, r.pr.Info()
	switch {
	case err != nil || in.Status != "completed" || !known || pin == "":
		return badArgument("The fake takes only the status completed, with lastMergeSourceCommit and a known mergeStrategy.")
	case info.State != provider.Open:
		return finished()
	case pin != info.Head || pin != r.pr.Versions()[r.state.tried].Head:
		return refuse(http.StatusConflict, "GitPullRequestStaleException", "TF401192: The source branch has been modified since the last merge attempt.")
	case r.server.requireResolved && slices.ContainsFunc(r.pr.Threads(), func(t fakeforge.Thread) bool { return statusOf(t).blocks() }):
		return refuse(http.StatusForbidden, "GitPullRequestUpdateRejectedByPolicyException", "All comments must be resolved.")
	case !r.passesStatusPolicy():
		return refuse(http.StatusForbidden, "GitPullRequestUpdateRejectedByPolicyException", "A required status has not succeeded.")
	}
	r.state.completion = &completion{head: pin, strategy: strategy, readsLeft: r.server.completionDelay}
	return success(r.state.view(r.pr.PR))
}

func listIterations(r *request) reply {
	var iterations []iteration
	for i, v := range r.pr.Versions()[:len(r.state.pushed)] {
		iterations = append(iterations, iteration{
			ID: i + 1, Source: commit{CommitID: v.Head}, Target: commit{CommitID: v.Base}, Common: commit{CommitID: v.MergeBase},
			Created: r.state.pushed[i],
		})
	}
	return collectionOf(iterations)
}

// datePushes dates the iterations that are new since the last request. The shared
// state has no time for a push, so it is put just after the threads before it.
func (p *pullState) datePushes(pr fakeforge.Store) {
	versions := pr.Versions()
	for i := len(p.pushed); i < len(versions); i++ {
		at := time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)
		for _, t := range pr.AllThreads() {
			if slices.ContainsFunc(versions[:i], func(v fakeforge.Version) bool { return v.Head == t.Commit }) {
				at = t.Comments[0].Created
			}
		}
		p.pushed = append(p.pushed, at.Add(time.Millisecond))
	}
}

// version returns what the pull request was in an iteration.
func (r *request) version(iteration int) (fakeforge.Version, bool) {
	versions := r.pr.Versions()
	if iteration < 1 || iteration > len(versions) {
		return fakeforge.Version{}, false
	}
	return versions[iteration-1], true
}

func noIteration() reply {
	return refuse(http.StatusNotFound, "GitPullRequestIterationNotFoundException", "The iteration was not found.")
}
