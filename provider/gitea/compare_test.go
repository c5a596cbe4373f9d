package gitea_test

import (
	"fmt"
	"maps"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/internal/realgitea"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/gitea/giteatest"
)

// threeTrees returns a base, a head that changes over 30 files in every way, and a later
// head that changes one of them again, restores one and rewrites a renamed one.
func threeTrees() (base, earlier, later realgitea.Files) {
	base, earlier = realgitea.Files{}, realgitea.Files{}
	for i := range 30 {
		path := fmt.Sprintf("dir/é %d.txt", i)
		base[path] = lines(path, 20)
		earlier[path] = base[path] + "index 1234567..89abcde\n"
	}
	for _, name := range []string{"kept", "rewritten"} {
		base["old "+name], earlier["new "+name] = lines(name, 20), lines(name, 21)
	}
	base["deleted"], earlier["added"] = lines("deleted", 5), lines("added", 5)
	later = maps.Clone(earlier)
	later["dir/é 0.txt"] += "more\n"
	later["dir/é 1.txt"], later["new rewritten"] = base["dir/é 1.txt"], lines("afresh", 20)
	return base, earlier, later
}

// fileReads counts the files that are read whole.
type fileReads struct {
	http.RoundTripper
	atomic.Int32
}

func (n *fileReads) RoundTrip(r *http.Request) (*http.Response, error) {
	if strings.Contains(r.URL.Path, "/raw/") {
		n.Add(1)
	}
	return n.RoundTripper.RoundTrip(r)
}

// wantEarlierDiff checks the comparison of the base with the earlier head, after push,
// against the server's own diff at that head.
func wantEarlierDiff(t *testing.T, cfg provider.Config, next http.RoundTripper, ref provider.Ref, push func()) {
	changes := func(diff []byte) map[anchor.File][]anchor.Hunk {
		m, all := must(anchor.Parse(diff))(t), map[anchor.File][]anchor.Hunk{}
		for _, f := range m.Files() {
			all[f] = must(m.Hunks(f.Path))(t)
		}
		if len(all) != len(m.Files()) {
			t.Errorf("a file is in the diff twice:\n%s", diff)
		}
		return all
	}
	reads := &fileReads{RoundTripper: next}
	cfg.HTTPClient = &http.Client{Transport: reads}
	s := open(t, cfg, ref)
	then, want := must(s.PullRequest(t.Context()))(t), must(s.Diff(t.Context(), nil))(t).Patch
	push()
	got := must(open(t, cfg, ref).Compare(t.Context(), then.Base, then.Head))(t)
	if diff := cmp.Diff(changes(want), changes(got)); diff != "" {
		t.Errorf("the changes (-want +got):\n%s", diff)
	}
	// These are the two that changed, both names of the rewritten one, and the one
	// whose deletion might be a rename to it.
	if n := reads.Load(); n != 2*5 {
		t.Errorf("%d files were read, want both versions of five", n)
	}
}

func TestAnEarlierDiffIsReadOnlyWhereItDiffers(t *testing.T) {
	base, earlier, later := threeTrees()
	server := giteatest.New()
	pr := server.OpenPR(fakeforge.NewPR{Base: base, Head: earlier})
	wantEarlierDiff(t, server.Config(), server.Client().Transport, pr.Ref(), func() { pr.Push(fakeforge.Edit{Write: later}) })
}

func TestRealEarlierDiffIsReadOnlyWhereItDiffers(t *testing.T) {
	base, earlier, later := threeTrees()
	pr := realgitea.NewPullRequest(t, base, earlier)
	wantEarlierDiff(t, pr.Config(), http.DefaultTransport, pr.Ref, func() { check(t, pr.Push(t.Context(), "Go on", later)) })
}
