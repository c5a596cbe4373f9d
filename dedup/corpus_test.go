package dedup_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"testing"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/internal/corpus"
)

type labelledPair struct {
	ID, Source, PR string
	Duplicate      bool
	A, B           dedup.Item
}

func loadPairs(t *testing.T) []labelledPair {
	t.Helper()
	f, err := os.Open(corpus.Path(t, "cases/dedup/pairs.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	var pairs []labelledPair
	for d := json.NewDecoder(f); d.More(); {
		var p labelledPair
		if err := d.Decode(&p); err != nil {
			t.Fatal(err)
		}
		pairs = append(pairs, p)
	}
	return pairs
}

// heldOut returns every third pull request of each source, by name. The weights
// and thresholds were chosen without them.
func heldOut(pairs []labelledPair) map[string]bool {
	bySource := map[string][]string{}
	for _, p := range pairs {
		bySource[p.Source] = append(bySource[p.Source], p.PR)
	}
	held := map[string]bool{}
	for _, names := range bySource {
		slices.Sort(names)
		for i, name := range slices.Compact(names) {
			held[name] = i%3 == 2
		}
	}
	return held
}

type tally struct{ right, wrong, missed int }

func (c *tally) count(said, duplicate bool) {
	switch {
	case said && duplicate:
		c.right++
	case said:
		c.wrong++
	case duplicate:
		c.missed++
	}
}

func (c tally) precision() float64 { return float64(c.right) / float64(c.right+c.wrong) }
func (c tally) recall() float64    { return float64(c.right) / float64(c.right+c.missed) }

func (c tally) String() string {
	return fmt.Sprintf("precision %4.2f recall %4.2f (%3d of %3d, %2d false)", c.precision(), c.recall(), c.right, c.right+c.missed, c.wrong)
}

func TestSameOnLabelledPairs(t *testing.T) {
	pairs := loadPairs(t)
	held := heldOut(pairs)
	type row struct{ same, jaccard tally }
	rows := map[string]row{}
	for _, p := range pairs {
		same := dedup.Same(p.A, p.B)
		if same != dedup.Same(p.B, p.A) {
			t.Errorf("%s: Same is not symmetric", p.ID)
		}
		// The five-line rule needs lines, so a pair without them is given one.
		if p.A.Line == 0 || p.B.Line == 0 {
			p.A.Line, p.B.Line = 1, 1
		}
		jaccard := match(t, dedup.MatchJaccard, []dedup.Item{p.A}, []dedup.Item{p.B})[0] == 0
		groups := []string{p.Source}
		if p.Source != "synthetic" {
			groups = append(groups, "real")
		}
		for _, part := range []string{"whole", map[bool]string{true: "held out", false: "tuned on"}[held[p.PR]]} {
			for _, group := range groups {
				r := rows[part+": "+group]
				r.same.count(same, p.Duplicate)
				r.jaccard.count(jaccard, p.Duplicate)
				rows[part+": "+group] = r
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(rows)) {
		t.Logf("%-20s Same: %v   Jaccard: %v", name, rows[name].same, rows[name].jaccard)
	}
	if c := rows["whole: real"].same; c.precision() < 0.95 || c.recall() < 0.60 {
		t.Errorf("real pairs: %v, want at least 0.95 and 0.60", c)
	}
	if c := rows["whole: synthetic"].same; c.wrong > 0 {
		t.Errorf("synthetic pairs: %v, want no false merge", c)
	}
}

func TestMatchAgreesWithSameOnLabelledPairs(t *testing.T) {
	var findings, earlier []dedup.Item
	for _, p := range loadPairs(t) {
		p.A.Path, p.B.Path = p.PR+p.A.Path, p.PR+p.B.Path
		findings, earlier = append(findings, p.A), append(earlier, p.B)
	}
	checkAgreement(t, findings, earlier)
}
