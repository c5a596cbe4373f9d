package github_test

import (
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/github/githubtest"
)

func TestEveryRateLimitIsWaitedOut(t *testing.T) {
	for _, limit := range githubtest.New().RateLimits() {
		t.Run(string(limit), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				f := setUpForWrites(t)
				var requests atomic.Int32
				f.server.OnRequest(func(fakeforge.Request) fakeforge.Fault {
					return []fakeforge.Fault{fakeforge.NoFault, limit}[requests.Add(1)%2]
				})
				f.writeEverything()
				_, err := f.Diff(f.ctx, nil)
				f.ok(err)
				same(t, "threads", len(f.pr.Threads()), 3)
				same(t, "comments", len(f.pr.Threads()[0].Comments), 2)
			})
		})
	}
}

func TestLongRateLimitSaysWhenToRetry(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for limit, wait := range map[fakeforge.Fault]time.Duration{
			"rate limit: primary, 403":                     2 * time.Second,
			"rate limit: secondary, 403 with Retry-After":  2 * time.Second,
			"rate limit: secondary, with no time to retry": time.Minute,
		} {
			for _, try := range []func(*fixture) error{
				func(f *fixture) error { _, err := f.PullRequest(f.ctx); return err },
				func(f *fixture) error { _, err := f.submit(provider.EventComment); return err },
			} {
				f := setUp(t)
				f.connect(func(cfg *provider.Config) { cfg.MaxWait = time.Second })
				f.server.OnRequest(func(fakeforge.Request) fakeforge.Fault { return limit })
				same(t, string(limit), f.fails(try(f), provider.ErrRateLimited).RetryAt, time.Now().Add(wait))
			}
		}
	})
}

func TestWritesKeepToTheSecondaryLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := setUp(t)
		for range 200 {
			_, err := f.submit(provider.EventComment)
			f.ok(err)
		}
		same(t, "requests, of which none was refused", len(f.server.Writes()), 200)

		// A second process knows nothing of the 40 in this minute, and the fake refuses its 41st.
		f.connect(func(cfg *provider.Config) { cfg.MaxWait = time.Second })
		for range 40 {
			_, err := f.submit(provider.EventComment)
			f.ok(err)
		}
		_, err := f.submit(provider.EventComment)
		same(t, "status", f.fails(err, provider.ErrRateLimited).Status, http.StatusForbidden)
	})
}

func TestMissingPermissionIsNamed(t *testing.T) {
	f := setUp(t)
	f.crowd(1, line13)
	f.connect(func(cfg *provider.Config) { cfg.Token = fakeforge.ReadOnlyToken })
	_, err := f.submit(provider.EventComment)
	same(t, "to review", f.fails(err, provider.ErrForbidden).Permission, "pull_requests=write")

	f.connect(func(cfg *provider.Config) { cfg.Token = fakeforge.NoResolveToken })
	err = f.SetResolved(f.ctx, f.snapshot(everything).Threads[0], true)
	same(t, "to resolve", f.fails(err, provider.ErrForbidden).Permission, "pull_requests=write, contents=write")
}

func TestRefusalsAreToldApartByTheirWords(t *testing.T) {
	for errors, want := range map[string]provider.ErrorKind{
		`["Can not approve your own pull request"]`:                                            provider.ErrEventRefused,
		`["This pull request has been updated since you started reviewing"]`:                   provider.ErrHeadMoved,
		`["Pull request review thread line must be part of the diff"]`:                         provider.ErrRejected,
		`["Body is too long (maximum is 65536 characters)"]`:                                   provider.ErrRejected,
		`["An internal error occurred, please try again."]`:                                    provider.ErrUnknownOutcome,
		`["Diff entry rate limit is locked.md diff is too large"]`:                             provider.ErrRejected,
		`["The diff is taking too long to generate"]`:                                          provider.ErrRejected,
		`[{"resource":"PullRequestReview","message":"USER can only have one pending review"}]`: provider.ErrDraftExists,
		`"User can only have one pending review per pull request"`:                             provider.ErrDraftExists,
	} {
		f := setUp(t)
		f.answer(http.StatusUnprocessableEntity, `{"message":"Unprocessable Entity","errors":`+errors+`,"status":"422"}`)
		_, err := f.submit(provider.EventApprove)
		f.fails(err, want)
	}
}

func TestGraphQLFailuresComeWithStatus200(t *testing.T) {
	const data = `"data":{"repository":{"pullRequest":{"headRefOid":"abcdef0"}}}`
	synctest.Test(t, func(t *testing.T) {
		for body, want := range map[string]provider.ErrorKind{
			`{` + data + `,"errors":[{"type":"RESOURCE_LIMITS_EXCEEDED"}]}`: provider.ErrUnavailable,
			`{"data":null,"errors":[{"message":"Something went wrong"}]}`:   provider.ErrUnavailable,
			`{"errors":[{"type":"INSUFFICIENT_SCOPES"}]}`:                   provider.ErrForbidden,
			`{"errors":[{"type":"NOT_FOUND"}]}`:                             provider.ErrNotFound,
			`{"data":null}`:                                                 provider.ErrUnavailable,
			`<html>`:                                                        provider.ErrUnavailable,
		} {
			f := setUp(t)
			f.answer(http.StatusOK, body)
			_, err := f.Snapshot(f.ctx, everything)
			f.fails(err, want)
		}
	})
}

func TestListThatNeverAdvancesIsAnError(t *testing.T) {
	const stuck = `{"pageInfo":{"hasNextPage":true,"endCursor":"a"},"nodes":[{"id":"1"}]}`
	f := setUp(t)
	f.answer(http.StatusOK, `{"data":{"node":{"page":`+stuck+`},"repository":{"pullRequest":{"headRefOid":"abcdef0","reviews":`+stuck+`}}}}`)
	_, err := f.Snapshot(f.ctx, everything)
	f.fails(err, provider.ErrUnavailable)
}

func TestSlowDiffComesFromTheList(t *testing.T) {
	for _, status := range []int{http.StatusUnprocessableEntity, http.StatusInternalServerError} {
		f := setUp(t)
		f.connect(func(cfg *provider.Config) {
			cfg.HTTPClient = &http.Client{Transport: roundTripper(func(r *http.Request) (*http.Response, error) {
				if slices.Contains(r.Header["Accept"], "application/vnd.github.diff") {
					return canned(status, `{"message":"Server Error: Sorry, this diff is taking too long to generate."}`), nil
				}
				return f.server.Client().Transport.RoundTrip(r)
			})}
		})
		d, err := f.Diff(f.ctx, nil)
		f.ok(err)
		same(t, "files", f.outline(d), []string{"cart.go>cart.go 2"})
	}
}

func TestOnlyAMissingPermissionGetsAdviceAboutOne(t *testing.T) {
	for kind, all := range map[provider.ErrorKind][]githubtest.Settings{
		provider.ErrLocked:    {{Locked: true}, {Archived: true}},
		provider.ErrForbidden: {{OffAllowList: true}},
	} {
		for _, settings := range all {
			f := setUp(t)
			f.server.Configure(settings)
			for _, c := range []provider.NewComment{{Body: "general"}, f.on(13, 13)} {
				_, err := f.Comment(f.ctx, c)
				if e := f.fails(err, kind); e.Permission != "" || strings.Contains(e.Error(), "permission") {
					t.Errorf("with %+v: %v", settings, err)
				}
			}
		}
	}
}

func TestAFileTooLargeToCommentOnIsNamedWhereGitHubDoes(t *testing.T) {
	const path = "a b/yarn.lock"
	f := setUpWith(t, fakeforge.NewPR{Head: fakeforge.Files{path: strings.Repeat("x", 1<<20) + "\n"}})
	c := f.on(1, 1)
	c.Anchor.Path = path
	for unnamed, want := range map[bool]string{false: path, true: ""} {
		f.server.Configure(githubtest.Settings{LargeFileUnnamed: unnamed})
		_, alone := f.Comment(f.ctx, c)
		_, inReview := f.Submit(f.ctx, provider.Submission{Commit: c.Commit, Body: "review", Comments: []provider.NewComment{c}})
		for _, err := range []error{alone, inReview} {
			if e := f.fails(err, provider.ErrRejected); !e.WholeFile || e.Path != want {
				t.Errorf("got %#v, want the whole file %q", e, want)
			}
		}
	}
}

func TestAHeavySnapshotAsksForLess(t *testing.T) {
	f := setUp(t)
	want := slices.Concat(f.crowd(130, line13), f.crowd(40, fakeforge.Position{}))
	for range 30 {
		f.pr.Reply(fakeforge.Author, want[129], "reply")
	}
	for _, most := range []int{100, 30, 5} {
		f.server.Configure(githubtest.Settings{MaxNodes: most})
		s := f.snapshot(everything)
		same(t, "threads", threadIDs(s), want)
		same(t, "comments", len(s.Threads[129].Comments), 31)

		added := f.crowd(8, fakeforge.Position{})
		same(t, "new threads", threadIDs(f.snapshot(onlyNew)), added)
		want = append(want, added...)
	}
}

func TestAnOldSchemaIsNoOutage(t *testing.T) {
	f := setUp(t)
	f.server.Configure(githubtest.Settings{OldSchema: true})
	_, err := f.Snapshot(f.ctx, everything)
	if e := f.fails(err, provider.ErrUnsupported); !strings.Contains(e.Message, "fullDatabaseId") || !strings.Contains(e.Message, "3.14") {
		t.Errorf("the field or the version is not named: %v", err)
	}
	same(t, "requests", f.sent(), 1)
}
