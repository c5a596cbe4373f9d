package github_test

import (
	"fmt"
	"testing"
	"testing/synctest"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/github/githubtest"
)

func TestABatchOfChangesIsJudgedOneByOne(t *testing.T) {
	for name, tc := range map[string]struct {
		arrange  func(*fixture)
		requests int
		denied   bool
	}{
		"all are made":     {func(*fixture) {}, 1, false},
		"a resource limit": {func(f *fixture) { f.server.Configure(githubtest.Settings{MaxMutations: 3}) }, 3, false},
		"half, then a 502": {func(f *fixture) { f.server.FailNextWrite(fakeforge.PartialBatch) }, 2, false},
		"no right to resolve": {func(f *fixture) {
			f.connect(func(cfg *provider.Config) { cfg.Token = fakeforge.NoResolveToken })
		}, 1, true},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				f := setUp(t)
				for range 5 {
					f.pr.Comment(fakeforge.Bot, line13, "Before.")
				}
				tc.arrange(f)
				var changes []provider.Change
				for i, thread := range f.snapshot(everything).Threads {
					c := provider.Change{Kind: provider.ChangeResolve, Thread: thread}
					if i%2 == 0 {
						c.Kind, c.CommentID, c.Body = provider.ChangeEdit, thread.ID, fmt.Sprintf(`"} $id0 %%d %d`, i)
					}
					changes = append(changes, c)
				}
				results, err := f.ChangeThreads(f.ctx, changes)
				f.ok(err)
				same(t, "requests", len(f.server.Writes()), tc.requests)
				for i, stored := range f.pr.Threads() {
					switch c := changes[i]; {
					case c.Kind == provider.ChangeEdit:
						f.ok(results[i].Err)
						same(t, "bodies", []string{results[i].Comment.Body, stored.Comments[0].Body}, []string{c.Body, c.Body})
					case tc.denied:
						same(t, "permission", f.fails(results[i].Err, provider.ErrForbidden).Permission, "pull_requests=write, contents=write")
					default:
						f.ok(results[i].Err)
						same(t, "resolved", stored.Resolved, true)
					}
				}
			})
		})
	}
}
