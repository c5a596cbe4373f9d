package preset_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/review/preset"
	"github.com/reviewpost/reviewpost/verdict"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// startSampleThreads sets up the threads that a sample's actions stand for.
func (s *scene) startSampleThreads(v *verdict.Verdict) {
	if len(v.Actions) == 0 {
		return
	}
	threads := []fakeforge.Thread{
		s.comment("shop/cart.go", 44, "Where does the code go in?"),
		s.comment("shop/cart.go", 48, "This arithmetic stands twice."),
		s.comment("shop/cart.go", 51, "What about other currencies?"),
	}
	s.pr.Resolve(fakeforge.Author, threads[1].ID)
	s.pr.Reply(fakeforge.Author, threads[2].ID, "Agreed in the call.")
	s.comment("shop/coupon.go", 3, "Sort these imports.")
	for i, t := range threads {
		v.Actions[i].Thread = strconv.FormatInt(t.ID, 10)
	}
}

func TestGolden(t *testing.T) {
	cases := map[string][2]string{"plain-post-pr-review-initial": {"post-pr-review-initial.json", "plain"}}
	for file, name := range sampleOf {
		cases[strings.TrimSuffix(file, path.Ext(file))] = [2]string{file, name}
	}
	for golden, c := range cases {
		t.Run(golden, func(t *testing.T) {
			onGitHub(t, c[1], func(s *scene) {
				s.open(shop(false))
				v := sample(c[0])
				s.startSampleThreads(v)
				res := s.post(v, review.WithApproval(), review.WithOthersThreads())
				got, file := s.transcript(res)+hostSide(c[1], s, res), "testdata/"+golden+".golden"
				if *update {
					if err := os.WriteFile(file, []byte(got), 0o644); err != nil {
						s.Fatal(err)
					}
				}
				if diff := cmp.Diff(string(must(os.ReadFile(file))), got); diff != "" {
					s.Errorf("%s differs (-want +got):\n%s", file, diff)
				}
			})
		})
	}
}

func (s *scene) transcript(res *review.Result) string {
	var b strings.Builder
	section := func(title, body string) {
		text, _, _ := dedup.Unmark(body)
		fmt.Fprintf(&b, "==== %s\n%s\n\n", title, text)
	}
	for _, r := range s.pr.Reviews() {
		if r.Body != "" {
			section("review: "+string(r.Event), r.Body)
		}
	}
	for _, t := range s.pr.Threads() {
		section(fmt.Sprintf("%s by %s, resolved: %t", t.Position, t.Comments[0].Author.Login, t.Resolved), t.Comments[0].Body)
		for _, c := range t.Comments[1:] {
			section("reply by "+c.Author.Login, c.Body)
		}
	}
	fmt.Fprintf(&b, "==== result: %s\n", res)
	for _, f := range res.Findings {
		fmt.Fprintln(&b, strings.TrimSpace(fmt.Sprintf("%s:%d %s %s", f.Path, f.Line, f.Outcome, f.Reason)))
	}
	return b.String() + "\n==== for the host\n"
}

func hostSide(name string, s *scene, res *review.Result) string {
	switch name {
	case "adk":
		return preset.ADKReport(res) + "\n" + preset.ADKChat(res) + "\n" + string(must(json.Marshal(preset.ADKAudit(res)))) + "\n"
	case "dual":
		return string(must(json.MarshalIndent(preset.DualResultOf(res), "", "  "))) + "\n"
	case "graded":
		return preset.GradedReport(s.pr.Ref(), res, false)
	case "plain":
		return preset.CycleSummary("", res)
	}
	return fmt.Sprintf("worth a follow-up: %t\n", preset.WorthFollowUp(res))
}
