package sweep

import (
	"flag"
	"maps"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/reviewpost/reviewpost/internal/corpus"
	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/internal/realgitea"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/review/preset"
)

var wide = flag.Bool("wide", false, "run every scenario under every preset, and ten times the seeds")

func TestMain(m *testing.M) {
	debug.SetGCPercent(800) // the heap is tiny, and short-lived
	realgitea.Main(m)
}

// settings gives the default every scenario on every forge. A preset has one on
// each forge, and five different ones among them.
func settings() []setting {
	var all []setting
	scenarios := []scenario{firstRequests, laterApproves, firstApproves, laterRequests, retiring, firstComments, returning}
	for f, forge := range everyforge.All {
		for p, name := range append([]string{noPreset}, preset.Names()...) {
			every := name == noPreset || *wide
			for i, sc := range scenarios {
				if every || i == (f+p)%len(scenarios) {
					all = append(all, setting{forge, name, sc})
				}
			}
			if every && hasReviews(forge) {
				all = append(all, setting{forge, name, besideDraft})
			}
		}
	}
	// In the sample, these take the places of the scenarios that they add to.
	add := func(s setting, like scenario) {
		if !corpus.Exhaustive() && !*wide {
			replaced := setting{s.forge, s.preset, like}.String()
			all = slices.DeleteFunc(all, func(other setting) bool { return other.String() == replaced })
		}
		all = append(all, s)
	}
	for _, forge := range everyforge.All {
		add(setting{forge, noPreset, revoking}, firstRequests)
	}
	add(setting{everyforge.GitHub, noPreset, hiding}, retiring)
	add(setting{everyforge.GitHub, noPreset, unhiding}, returning)
	return all
}

// A baseline is a job's first call when nothing goes wrong.
type baseline struct {
	call

	// blows holds every fault at every request.
	blows    []blow
	requests []fakeforge.Request
}

func (h *host) undisturbed() baseline {
	h.inject(nil)
	b := baseline{call: h.post(h.review(h.decision, h.problems()))}
	h.must(b.err)
	b.requests = h.requests
	for _, p := range mendable {
		if notes := b.after.holding(p.word); (h.retires || h.returns) && (len(notes) != 1 || notes[0].marked() != h.retires || notes[0].hidden != (h.hides && h.retires)) {
			h.t.Fatalf("%s: undisturbed, %s is left as %+v", h.setting, p.word, notes)
		}
	}
	if status := b.after.statuses[h.pr.Head()]; h.gates != (status.State != "") {
		h.t.Fatalf("%s: undisturbed, the status is %+v", h.setting, status)
	}
	for i, r := range b.requests {
		for _, f := range faultsAt(h.server, r) {
			b.blows = append(b.blows, blow{i, f})
		}
	}
	return b
}

func (s setting) baseline(t *testing.T) (b baseline) {
	synctest.Test(t, func(t *testing.T) { b = onFake(t, s).undisturbed() })
	return b
}

// endure returns the breaches of one schedule, and the story behind them.
func (s setting) endure(t *testing.T, faults schedule, calm baseline) (breaches []string, story string) {
	synctest.Test(t, func(t *testing.T) {
		h := onFake(t, s)
		if breaches = h.endure(faults, calm.call); len(breaches) > 0 {
			story = h.story()
		}
	})
	return breaches, story
}

// sweep runs the schedules of every setting, and fails if there are fewer than
// least. Unless the run is exhaustive, sample chooses from a seeded shuffle of them.
func sweep(t *testing.T, least int, schedules func(baseline) []schedule, sample func(setting int, all []schedule) []schedule) {
	var planned, ran, settled atomic.Int64
	all := settings()
	t.Cleanup(func() {
		t.Logf("ran %d of %d schedules", ran.Load(), planned.Load())
		if int(settled.Load()) == len(all) && int(planned.Load()) < least {
			t.Errorf("the sweep has shrunk below %d schedules", least)
		}
	})
	for n, s := range all {
		t.Run(s.String(), func(t *testing.T) {
			t.Parallel()
			calm := s.baseline(t)
			list, failures := schedules(calm), 0
			planned.Add(int64(len(list)))
			if !corpus.Exhaustive() && !*wide {
				rand.New(rand.NewPCG(uint64(n), 0)).Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
				list = sample(n, list)
			}
			for i := 0; i < len(list) && failures < 3; i++ {
				if breaches, story := s.endure(t, list[i], calm); len(breaches) > 0 {
					t.Errorf("%s:\n%s\n%s", list[i], strings.Join(breaches, "\n"), story)
					failures++
				}
				ran.Add(1)
			}
			settled.Add(1)
		})
	}
}

func everyBlow(calm baseline) []schedule {
	all := make([]schedule, len(calm.blows))
	for i, b := range calm.blows {
		all[i] = schedule{b}
	}
	return all
}

// someFaults keeps the first schedule of every third kind of fault. The settings take
// turns, so that each forge meets every kind in several scenarios.
func someFaults(setting int, all []schedule) (kept []schedule) {
	const turns = 3
	first := map[fakeforge.Fault]schedule{}
	for _, s := range slices.Backward(all) {
		first[s[0].fault] = s
	}
	for i, kind := range slices.Sorted(maps.Keys(first)) {
		if (i+setting)%turns == 0 {
			kept = append(kept, first[kind])
		}
	}
	return kept
}

func TestEveryFaultAtEveryRequest(t *testing.T) { sweep(t, 13000, everyBlow, someFaults) }

func TestSeveralFaults(t *testing.T) {
	seeds := 20
	if *wide {
		seeds *= 10
	}
	sweep(t, 1200, func(calm baseline) []schedule {
		all := make([]schedule, seeds)
		for seed := range all {
			all[seed] = calm.draw(rand.New(rand.NewPCG(uint64(seed), uint64(len(calm.blows)))))
		}
		return all
	}, func(_ int, all []schedule) []schedule { return all[:1] })
}

// draw picks a fault at a write, half the time with reads that lag that write,
// and up to three more soon after, when the job is recovering.
func (b baseline) draw(r *rand.Rand) schedule {
	pick := func(atWrite bool) blow {
		for {
			// An end to the pull request would only cut the run short.
			if c := b.blows[r.IntN(len(b.blows))]; (b.requests[c.at].Write || !atWrite) && c.fault != closed && c.fault != merged {
				return c
			}
		}
	}
	s := schedule{pick(true)}
	if r.IntN(2) == 0 {
		s = append(s, blow{s[0].at, lagging})
	}
	for range 1 + r.IntN(3) {
		s = append(s, blow{s[len(s)-1].at + 1 + r.IntN(8), pick(false).fault})
	}
	return s
}
