package review

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/memory"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/verdict"
)

// The files in testdata/stored are what releases have written. They are never
// regenerated: every later release must go on reading them.

// A storedPR is a pull request as a release left it, after posting Verdict.
type storedPR struct {
	Head    fakeforge.Files
	HeadSHA string
	HTML    bool
	Summary SummaryMode
	Verdict *verdict.Verdict
	Threads []fakeforge.Thread
	Reviews []fakeforge.Review
}

func storedFiles(t *testing.T, pattern string) map[string][]byte {
	t.Helper()
	names, _ := filepath.Glob(filepath.Join("testdata", "stored", pattern))
	if len(names) == 0 {
		t.Fatalf("no files match %s", pattern)
	}
	files := map[string][]byte{}
	for _, name := range names {
		data, err := os.ReadFile(name)
		noError(t, err)
		files[filepath.Base(name)] = data
	}
	return files
}

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wantWhole checks that nothing in stored is missing from what was read of it.
func wantWhole(t *testing.T, stored, read []byte) {
	t.Helper()
	var want, got any
	noError(t, json.Unmarshal(stored, &want))
	noError(t, json.Unmarshal(read, &got))
	var covers func(path string, want, got any)
	covers = func(path string, want, got any) {
		wantMap, isMap := want.(map[string]any)
		gotMap, _ := got.(map[string]any)
		wantList, _ := want.([]any)
		gotList, _ := got.([]any)
		switch {
		case isMap:
			for key := range wantMap {
				covers(path+"."+key, wantMap[key], gotMap[key])
			}
		case len(wantList) > 0 && len(wantList) == len(gotList):
			for i := range wantList {
				covers(fmt.Sprintf("%s[%d]", path, i), wantList[i], gotList[i])
			}
		case !reflect.DeepEqual(want, got):
			t.Errorf("%s was stored as %v, and reads as %v", path, want, got)
		}
	}
	covers("", want, got)
}

// restore puts a stored pull request on a forge, and returns all of its bodies too.
func restore(t *testing.T, data []byte) (stored storedPR, forge *memory.Provider, pr *fakeforge.PR, bodies []string) {
	t.Helper()
	noError(t, json.Unmarshal(data, &stored))
	forge = memory.New(memory.WithCapabilities(func(c *provider.Capabilities) { c.HTML = stored.HTML }))
	pr = forge.OpenPR(fakeforge.NewPR{Head: stored.Head, HeadSHA: stored.HeadSHA})

	for _, r := range stored.Reviews {
		bodies = append(bodies, pr.Review(r.Author, r.Event, r.Body).Body)
	}
	// Replies come last, so that each thread has the id that it had.
	for _, thread := range stored.Threads {
		if id := pr.Comment(thread.Comments[0].Author, thread.Position, thread.Comments[0].Body).ID; thread.Resolved {
			pr.Resolve(fakeforge.Bot, id)
		}
	}
	for i, thread := range pr.Threads() {
		for n, c := range stored.Threads[i].Comments {
			if bodies = append(bodies, c.Body); n > 0 {
				pr.Reply(c.Author, thread.ID, c.Body)
			}
		}
	}

	return stored, forge, pr, bodies
}

func wantWholeMarker(t *testing.T, body string) {
	t.Helper()
	_, marker, err := dedup.Unmark(body)
	noError(t, err)
	read, err := json.Marshal(ledger.Parse(body).Stamp)
	noError(t, err)
	wantWhole(t, marker.Data, read)
}

// These are single comments, from the states that only a longer life reaches.
func TestEveryReleasesMarkersAreReadWhole(t *testing.T) {
	for _, data := range storedFiles(t, "bodies-*.json") {
		var bodies []string
		noError(t, json.Unmarshal(data, &bodies))
		for _, body := range bodies {
			wantWholeMarker(t, body)
		}
	}
}

// Only a fixture notices when a field is renamed, so a new field needs one.
func TestEveryMarkerFieldHasAFixture(t *testing.T) {
	var stamps []reflect.Value
	for name, data := range storedFiles(t, "*.json") {
		var bodies []string
		if strings.HasPrefix(name, "pr-") {
			_, _, _, bodies = restore(t, data)
		} else if strings.HasPrefix(name, "bodies-") {
			noError(t, json.Unmarshal(data, &bodies))
		}
		for _, body := range bodies {
			stamps = append(stamps, reflect.ValueOf(ledger.Parse(body).Stamp))
		}
	}
	pinned := map[string]bool{}
	for _, stamp := range stamps {
		noteFields(stamp, pinned)
	}
	for field, ok := range pinned {
		if !ok {
			t.Errorf("no fixture has %s", field)
		}
	}
}

// noteFields records, for each field of the ledger's types in v, whether it was ever set.
func noteFields(v reflect.Value, set map[string]bool) {
	switch v = reflect.Indirect(v); {
	case v.Kind() == reflect.Slice:
		for _, element := range v.Seq2() {
			noteFields(element, set)
		}
	case v.Kind() == reflect.Struct && v.Type().PkgPath() == reflect.TypeFor[ledger.Stamp]().PkgPath():
		for field, value := range v.Fields() {
			name := v.Type().Name() + "." + field.Name
			set[name] = set[name] || !value.IsZero()
			noteFields(value, set)
		}
	}
}

func TestWhatEveryReleasePostedIsRecognised(t *testing.T) {
	for name, data := range storedFiles(t, "pr-*.json") {
		t.Run(name, func(t *testing.T) {
			stored, forge, pr, bodies := restore(t, data)
			for _, body := range bodies {
				wantWholeMarker(t, body)
			}

			poster, err := NewPoster(forge, WithSummary(stored.Summary))
			noError(t, err)
			res, err := poster.Post(t.Context(), pr.Ref(), stored.Verdict)
			noError(t, err)
			// A later release may word the summary differently, but adds nothing.
			added := slices.ContainsFunc(res.Writes, func(s Step) bool { return s.Kind != StepSummary || s.URL == "" })
			if added || res.Count(Duplicate) != len(res.Findings) || res.Actions[0].Outcome != ActionAlreadyDone {
				t.Errorf("posting the same verdict gave %q and wrote %+v", res, res.Writes)
			}

			stored.Verdict.Findings, stored.Verdict.Actions, stored.Verdict.Decision = nil, nil, verdict.Approve
			res, err = poster.Post(t.Context(), pr.Ref(), stored.Verdict, WithApproval())
			noError(t, err)
			if res.EventReason != ReasonBlocker || strings.Count(pr.String(), "Invoices ignore the discount.") != 1 {
				t.Errorf("the blocker in the summary was not carried: %s\n%s", res, pr)
			}
		})
	}
}

func TestAnOldBlockerThatIsReportedAgainOutlastsSilence(t *testing.T) {
	for name, data := range storedFiles(t, "pr-*.json") {
		t.Run(name, func(t *testing.T) {
			stored, forge, pr, _ := restore(t, data)
			poster, err := NewPoster(forge, WithSummary(stored.Summary), WithComplete(), WithApproval())
			noError(t, err)
			v := stored.Verdict
			v.HeadSHA, v.RunID, v.Actions = pr.Push(fakeforge.Edit{SHA: strings.Repeat("b", 40), Write: fakeforge.Files{"notes.txt": "More.\n"}}), "", nil
			_, err = poster.Post(t.Context(), pr.Ref(), v)
			noError(t, err)

			v.Findings, v.Decision = nil, verdict.Approve
			res, err := poster.Post(t.Context(), pr.Ref(), v)
			noError(t, err)
			if res.EventReason != ReasonBlocker || res.Open.Blockers != 1 {
				t.Errorf("silence at the same head gave %q with %+v open\n%s", res, res.Open, pr)
			}
		})
	}
}

func TestEveryReleasesPlanLoads(t *testing.T) {
	for name, data := range storedFiles(t, "plan-*.json") {
		t.Run(name, func(t *testing.T) {
			forge := memory.New()
			pr := forge.OpenPR(fakeforge.NewPR{Head: fakeforge.Files{"svc/a.go": "one()\ntwo()\nthree()\n"}, HeadSHA: strings.Repeat("a", 40)})
			plan, err := LoadPlan(data, pr.Ref())
			noError(t, err)
			saved, err := json.Marshal(plan)
			noError(t, err)
			wantWhole(t, data, saved)

			poster, err := NewPoster(forge)
			noError(t, err)
			res, err := poster.Apply(t.Context(), plan)
			noError(t, err)
			if res.String() != "1 inline, 2 withheld; comment" || !strings.Contains(pr.String(), "Edited in triage.") || !res.Findings[0].Suggestion {
				t.Errorf("applying gave %q:\n%s", res, pr)
			}
		})
	}
}
