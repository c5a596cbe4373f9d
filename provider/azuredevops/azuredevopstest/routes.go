package azuredevopstest

import (
	"net/http"
	"regexp"
	"strconv"
	"strings"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

const (
	repoPath   = "{project}/_apis/git/repositories/{repositoryId}"
	pullPath   = repoPath + "/pullRequests/{pullRequestId}"
	threadPath = pullPath + "/threads/{threadId}"
)

// A route is a resource as OPTIONS lists it. Its handlers are by method: list
// for the template without its last parameter, and one for the whole template.
type route struct {
	id, area, name, template string
	list, one                methods
}

type methods map[string]func(*request) reply

func routes() []route {
	return []route{
		{"00d9565f-ed9c-4a06-9a50-00e7896ccab4", "Location", "ConnectionData", "_apis/ConnectionData", nil, methods{"GET": connectionData}},
		{"e81700f7-3be2-46de-8624-2eb35882fcaa", "Location", "ResourceAreas", "_apis/ResourceAreas/{areaId}", methods{"GET": resourceAreas}, nil},
		{"9946fd70-0d40-406e-b686-b4744cbbcc37", "git", "pullRequests", pullPath, methods{"GET": findPullRequests}, methods{"GET": getPullRequest, "PATCH": completePullRequest}},
		{"52823034-34a8-4576-922c-8d8b77e9e4c4", "git", "pullRequestCommits", pullPath + "/commits", nil, methods{"GET": listCommits}},
		{"d43911ee-6958-46b0-a42b-8445b8a0d004", "git", "pullRequestIterations", pullPath + "/iterations/{iterationId}", methods{"GET": listIterations}, nil},
		{"4216bdcf-b6b1-4d59-8b82-c34cc183fc8b", "git", "pullRequestIterationChanges", pullPath + "/iterations/{iterationId}/changes", nil, methods{"GET": listChanges}},
		{"4b6702c7-aa35-4b89-9c96-b9abf6d3e540", "git", "pullRequestReviewers", pullPath + "/reviewers/{reviewerId}", nil, methods{"PUT": vote}},
		{"ab6e2e5d-a0b7-4153-b64a-a4efe0d49449", "git", "pullRequestThreads", threadPath, methods{"GET": listThreads, "POST": createThread}, methods{"PATCH": setStatus}},
		{"965a3ec7-5ed8-455a-bdcb-835a5ea7fe7b", "git", "pullRequestThreadComments", threadPath + "/comments/{commentId}", methods{"POST": createComment}, methods{"PATCH": editComment, "DELETE": deleteComment}},
		{"5f2e2851-1389-425b-a00b-fb2adb3ef31b", "git", "pullRequestCommentLikes", threadPath + "/comments/{commentId}/likes", nil, methods{"POST": like}},
		{"b5f6bb4f-8d1e-4d79-8d11-4c9172c99c35", "git", "pullRequestStatuses", pullPath + "/statuses/{statusId}", methods{"GET": listStatuses, "POST": createStatus}, nil},
		{"7b28e929-2c99-405d-9c5c-6167a06e6816", "git", "blobs", repoPath + "/blobs/{sha1}", methods{"POST": zipBlobs}, methods{"GET": getBlob}},
		{"fb93c0db-47ed-4a31-8c20-47552878fb44", "git", "items", repoPath + "/items/{*path}", methods{"GET": getItem}, nil},
		{"c2570c3b-5b3f-41b8-98bf-5407bfde8d58", "git", "commits", repoPath + "/commits/{commitId}", nil, methods{"GET": getCommit}},
		{"615588d5-c0c7-4b88-88f8-e625306446e8", "git", "commitDiffs", repoPath + "/diffs/commits", nil, methods{"GET": diffCommits}},
	}
}

var lastParameter = regexp.MustCompile(`/\{[^/]*\}$`)

func (s *Server) newMux() *http.ServeMux {
	mux := http.NewServeMux()
	handle := func(template string, handlers methods) {
		for method, h := range handlers {
			mux.HandleFunc(method+" "+s.basePath+"/"+strings.ToLower(template), func(w http.ResponseWriter, r *http.Request) {
				s.answer(&request{Call: fakeforge.CallOf(r), server: s, http: r}, h).write(w)
			})
		}
		if len(handlers) > 0 {
			mux.HandleFunc(s.basePath+"/"+strings.ToLower(template), func(w http.ResponseWriter, r *http.Request) {
				refuseInValue(http.StatusMethodNotAllowed, "The requested resource does not support http method '"+r.Method+"'.").write(w)
			})
		}
	}
	handle("_apis", methods{"OPTIONS": listRoutes})
	for _, r := range routes() {
		handle(lastParameter.ReplaceAllString(r.template, ""), r.list)
		handle(r.template, r.one)
	}
	return mux
}

func listRoutes(*request) reply {
	var locations []location
	for _, r := range routes() {
		locations = append(locations, location{
			ID: r.id, Area: r.area, ResourceName: r.name, RouteTemplate: r.template,
			ResourceVersion: 1, MinVersion: "1.0", MaxVersion: "7.1", ReleasedVersion: "7.1",
		})
	}
	return collectionOf(locations)
}

// resourceAreas lists none, as on premises, so a client stays at its base URL.
func resourceAreas(*request) reply { return collectionOf[struct{}](nil) }

func connectionData(r *request) reply {
	if r.NoIdentity {
		return refuse(http.StatusForbidden, "AccessCheckException", "Access denied: the token may not read its identity.")
	}
	var data connection
	who := identityOf(r.Account)
	data.User.ID, data.User.Name, data.User.Descriptor = who.ID, who.DisplayName, who.Descriptor
	return success(data)
}

// A request is a call with the things that its path names, as far as it goes.
type request struct {
	*fakeforge.Call
	server *Server
	http   *http.Request

	repo    *fakeforge.Repo
	pr      fakeforge.Store
	state   *pullState
	thread  fakeforge.Thread
	comment fakeforge.Comment
}

// answer looks up what the path names, then calls handler.
func (s *Server) answer(r *request, handler func(*request) reply) reply {
	var ok bool
	if name := r.param("repositoryId"); name != "" {
		if r.repo, ok = s.findRepo(r.param("project"), name); !ok {
			return refuse(http.StatusNotFound, "GitRepositoryNotFoundException", "TF401019: The repository does not exist, or you may not see it.")
		}
	}
	if r.param("pullRequestId") != "" {
		if r.pr, ok = r.PR(provider.Ref{Owner: r.repo.Owner, Repo: r.repo.Name, Number: r.number("pullRequestId")}); !ok {
			return refuse(http.StatusNotFound, "GitPullRequestNotFoundException", "TF401180: The requested pull request was not found.")
		}
		r.state = s.stateOf(r.pr.PR)
		r.state.datePushes(r.pr)
	}
	if r.param("threadId") != "" {
		if r.thread, ok = r.pr.Thread(int64(r.number("threadId"))); !ok {
			return refuse(http.StatusNotFound, "CommentThreadNotFoundException", "The thread was not found.")
		}
	}
	if r.param("commentId") != "" {
		n := r.number("commentId")
		if n < 1 || n > len(r.thread.Comments) || r.thread.Comments[n-1].Deleted {
			return refuse(http.StatusNotFound, "CommentNotFoundException", "The comment was not found.")
		}
		r.comment = r.thread.Comments[n-1]
	}
	return handler(r)
}

func (s *Server) findRepo(project, name string) (*fakeforge.Repo, bool) {
	for _, repo := range s.Repos() {
		if strings.EqualFold(repo.Owner, project) && strings.EqualFold(repo.Name, name) {
			return repo, true
		}
	}
	return nil, false
}

func (r *request) param(name string) string { return r.http.PathValue(strings.ToLower(name)) }

// number is 0, which names nothing, for a parameter that is no number.
func (r *request) number(name string) int {
	n, _ := strconv.Atoi(r.param(name))
	return n
}

func (r *request) query(name string) string { return r.URL.Query().Get(name) }

// window returns the part of items that $skip and $top ask for, and the $skip
// of what is left, or 0.
func window[T any](r *request, items []T) (page []T, next int) {
	const defaultTop, maxTop = 100, 2000
	return cut(items, r.QueryInt("$skip", 0), min(r.QueryInt("$top", defaultTop), maxTop))
}

func cut[T any](items []T, skip, top int) (page []T, next int) {
	page = items[min(skip, len(items)):]
	if len(page) > top {
		return page[:top], skip + top
	}
	return page, 0
}
