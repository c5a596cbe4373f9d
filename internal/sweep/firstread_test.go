package sweep

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/verdict"
)

// GitHub's diff does not name its commit. Here it is that of a push which comes just
// after the snapshot and keeps the counts of lines, and the process is killed before
// it can read its comment back.
func TestAPushDuringTheFirstReadAndThenACrash(t *testing.T) {
	// Each moves the code from line 10 to line 12, where the finding wrongly puts it.
	for name, pushed := range map[string]string{
		"the thread is outdated": strings.NewReplacer(onLine.code, withFix.code, withFix.code, onLine.code).Replace(headSource),
		"the thread is moved":    strings.NewReplacer(onLine.code+"\n", "", withFix.code, withFix.code+"\n"+onLine.code).Replace(headSource),
	} {
		synctest.Test(t, func(t *testing.T) {
			h := onFake(t, setting{everyforge.GitHub, noPreset, scenario{}})
			quoting := func() *verdict.Verdict {
				f := onLine.finding(h.content)
				f.Line, f.Quote = 12, onLine.code
				return &verdict.Verdict{HeadSHA: h.pr.Head(), Findings: []verdict.Finding{f}}
			}
			shownOn := func() (code []string) {
				for _, n := range h.pr.page().holding(onLine.word) {
					code = append(code, n.code)
				}
				return code
			}
			ctx, kill := context.WithCancel(t.Context())
			defer kill()
			h.server.OnRequest(func(r fakeforge.Request) fakeforge.Fault {
				switch {
				case r.Write:
					kill()
					return fakeforge.HangAfter
				case r.Method == http.MethodGet && h.content != pushed:
					time.Sleep(time.Millisecond)
					h.push(pushed)
				}
				return fakeforge.NoFault
			})
			_, err := h.poster().Post(ctx, h.pr.Ref(), quoting())
			if got := shownOn(); err == nil || len(got) != 1 || got[0] == onLine.code {
				t.Fatalf("%s: the crash (%v) left the finding on %q, want it on other code", name, err, got)
			}

			h.inject(nil)
			h.must(h.post(quoting()).err)
			if got := shownOn(); !slices.Equal(got, []string{onLine.code}) {
				t.Errorf("%s: the finding is on %q, want it on %q alone", name, got, onLine.code)
			}
		})
	}
}
