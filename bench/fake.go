package main

import (
	"context"
	"fmt"
	"net/http/httptest"
	"strings"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/azuredevops/azuredevopstest"
	"github.com/reviewpost/reviewpost/provider/bitbucket/bitbuckettest"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/github/githubtest"
	"github.com/reviewpost/reviewpost/provider/gitlab/gitlabtest"
)

type fake struct {
	name     string
	server   *fakeforge.Server
	listener *httptest.Server

	// pageFormat makes the path of a page from the owner, repository and number.
	pageFormat string
}

func startFake(name string) *fake {
	f := &fake{name: name}
	switch name {
	case github:
		f.server, f.pageFormat = githubtest.New().Server, "/%s/%s/pull/%d"
	case bitbucket:
		f.server, f.pageFormat = bitbuckettest.New().Server, "/%s/%s/pull-requests/%d"
	case gitlab:
		f.server, f.pageFormat = gitlabtest.New().Server, "/%s/%s/-/merge_requests/%d"
	case azureDevOps:
		f.server = azuredevopstest.New().Server
		base := f.server.Config().BaseURL
		organisation := base[strings.LastIndex(base, "/"):]
		f.pageFormat = organisation + "/%s/_git/%s/pullrequest/%d"
	}
	f.listener = httptest.NewServer(f.server)
	return f
}

func (f *fake) stop() error {
	f.listener.Close()
	return nil
}

func (f *fake) open(_ context.Context, c change, crowded bool) (pullRequest, error) {
	pr := f.server.OpenPR(fakeforge.NewPR{Base: c.base(), Head: c.head()})
	for i := 0; crowded && i < crowdSize; i++ {
		var threads []fakeforge.Thread
		for _, r := range crowdReview(i) {
			threads = append(threads, fakeforge.NewThread(fakeforge.Reviewer, fakeforge.Position{Path: r.path, Line: r.line}, r.body))
		}
		pr.Store().AddReview(fakeforge.Review{Author: fakeforge.Reviewer, Event: provider.EventComment, Body: "Some thoughts."}, threads...)
	}
	pr.Diff() // the fake keeps it, so that no tool is timed on its making

	// With a token of its own, no run waits on a limit that another has used up.
	token := fmt.Sprint("token-for-pull-request-", pr.Ref().Number)
	f.server.AddToken(token, fakeforge.Grant{Account: fakeforge.Bot})
	return fakePR{f, pr, token}, nil
}

type fakePR struct {
	forge *fake
	pr    *fakeforge.PR
	token string
}

func (p fakePR) address() address {
	ref := p.pr.Ref()
	page := fmt.Sprintf(p.forge.pageFormat, ref.Owner, ref.Repo, ref.Number)
	return address{p.forge.name, p.forge.listener.URL, page, ref, p.pr.Head(), p.token}
}

func (p fakePR) push(_ context.Context, head files) error {
	p.pr.Push(fakeforge.Edit{Write: head})
	p.pr.Diff()
	return nil
}

func (p fakePR) postings(context.Context) ([]posting, error) {
	var all []posting
	for _, r := range p.pr.Reviews() {
		if r.Author == fakeforge.Bot {
			all = append(all, posting{body: r.Body})
		}
	}
	for _, t := range p.pr.Threads() {
		for _, c := range t.Comments {
			if c.Author != fakeforge.Bot || t.Resolved {
				continue
			}
			shown := posting{body: c.Body}
			if t.Line > 0 {
				now, _ := p.pr.Track(t.Position)
				content, _ := p.pr.File(now.Path)
				shown.path, shown.postedOn, shown.nowOn = t.Path, t.Code, lineOf(content, now.Line)
			}
			all = append(all, shown)
		}
	}
	return all, nil
}
