package dedup_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/verdict"
)

// sightings reports one message on every capital letter of a file of letters.
func sightings(file string) []dedup.Sighting {
	src := letters(file)
	var all []dedup.Sighting
	for i, r := range file {
		if 'A' <= r && r <= 'Z' {
			all = append(all, dedup.Sighting{Key: dedup.NewKey(&verdict.Finding{Line: i + 1, Body: "m"}, src), Path: "a.go", Line: i + 1})
		}
	}
	return all
}

func TestPair(t *testing.T) {
	for name, c := range map[string]struct {
		before, after string
		change        func(earlier, finding *dedup.Sighting)
		want          []int
	}{
		"shifted":                       {before: "abXcdYef", after: "pqrabXcdYef", want: []int{0, 1}},
		"exchanged":                     {before: "abXcdYef", after: "abYcdXef", want: []int{1, 0}},
		"the first twin fixed":          {before: "abXcdXef", after: "abcdXef", want: []int{1}},
		"a twin shifted onto the other": {before: "abXcdXef", after: "pqrabXcdef", want: []int{0}},
		"a new twin":                    {before: "abXcd", after: "pqXrabXcd", want: []int{-1, 0}},
		"neighbouring twins":            {before: "abXXXcd", after: "pabXXXcd", want: []int{0, 1, 2}},
		"edited in place":               {before: "abXcd", after: "abYcd", want: []int{0}},
		"fixed, and found elsewhere":    {before: "abXcdefgh", after: "abcdefYgh", want: []int{-1}},
		"another line of one commit":    {"abXcdxef", "abxcdXef", func(e, _ *dedup.Sighting) { e.Current = true }, []int{-1}},
		"the same line of one commit":   {"abXcd", "abXcd", func(e, f *dedup.Sighting) { e.Current, f.Key = true, dedup.Key{Text: f.Key.Text} }, []int{0}},
		"another file":                  {"abXcd", "abXcd", func(e, _ *dedup.Sighting) { e.Path = "b.go" }, []int{-1}},
		"a renamed file":                {"abXcd", "pabXcd", func(e, _ *dedup.Sighting) { e.Path, e.Gone = "b.go", true }, []int{0}},
		"another message":               {"abXcd", "abXcd", func(e, _ *dedup.Sighting) { e.Key.Text++ }, []int{-1}},
		"the same fingerprint":          {"abXcd", "pYq", func(e, f *dedup.Sighting) { e.Key.Text, e.Key.Fingerprint, f.Key.Fingerprint = 1, 7, 7 }, []int{0}},
		"code that was out of sight":    {"abXcd", "pabXcd", func(e, _ *dedup.Sighting) { e.Key = dedup.Key{Text: e.Key.Text} }, []int{0}},
	} {
		earlier, findings := sightings(c.before), sightings(c.after)
		if c.change != nil {
			c.change(&earlier[0], &findings[0])
		}
		if got := dedup.Pair(findings, earlier); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestPairIsOneToOneAmongIdenticalFindings(t *testing.T) {
	for _, n := range [][2]int{{10_000, 10_000}, {10_000, 4_000}, {4_000, 10_000}} {
		partners := dedup.Pair(sightings("p"+strings.Repeat("X", n[0])), sightings(strings.Repeat("X", n[1])))
		partners = slices.DeleteFunc(partners, func(j int) bool { return j < 0 })
		slices.Sort(partners)
		if paired, distinct := len(partners), len(slices.Compact(partners)); paired != min(n[0], n[1]) || distinct != paired {
			t.Errorf("%v: %d paired, with %d distinct partners", n, paired, distinct)
		}
	}
}

// A block is a flagged line, which others may equal, between lines of its own.
type block struct {
	id           int
	above, below []string
	flagged      string
}

func sightBlocks(blocks []block) []dedup.Sighting {
	var file []string
	all := make([]dedup.Sighting, len(blocks))
	for i, b := range blocks {
		all[i].Line = len(file) + len(b.above) + 1
		file = slices.Concat(file, b.above, []string{b.flagged}, b.below)
	}
	src := source(file)
	for i := range all {
		all[i].Key = dedup.NewKey(&verdict.Finding{Line: all[i].Line, Body: fmt.Sprintf("Unchecked error on line %d.", all[i].Line)}, src)
	}
	return all
}

func TestFindingsKeepTheirPartnersThroughRandomEdits(t *testing.T) {
	for seed := range uint64(500) {
		r := rand.New(rand.NewPCG(seed, 0))
		fresh := func(n int) []string {
			lines := make([]string, n)
			for i := range lines {
				lines[i] = fmt.Sprint("code ", r.Uint64())
			}
			return lines
		}
		before := make([]block, 2+r.IntN(8))
		for i := range before {
			before[i] = block{i, fresh(2 + r.IntN(3)), fresh(2 + r.IntN(3)), fmt.Sprintf("f%d.Close()", r.IntN(2))}
		}

		var after []block
		for _, b := range before {
			switch r.IntN(6) {
			case 0:
				continue // fixed
			case 1:
				b.above = slices.Concat(b.above, fresh(1+r.IntN(20)))
			case 2:
				b.below = fresh(r.IntN(20))
			case 3:
				b.flagged = "\t\t" + b.flagged
			}
			after = append(after, b)
		}
		if r.IntN(3) == 0 {
			r.Shuffle(len(after), func(i, j int) { after[i], after[j] = after[j], after[i] })
		}

		for i, got := range dedup.Pair(sightBlocks(after), sightBlocks(before)) {
			if got != after[i].id {
				t.Fatalf("seed %d: finding %d is paired with %d, want %d", seed, i, got, after[i].id)
			}
		}
	}
}
