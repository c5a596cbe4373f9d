package lives

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/reviewpost/reviewpost/internal/corpus"
	"github.com/reviewpost/reviewpost/internal/everyforge"
)

var livesFlag = flag.Int("lives", 0, "how many lives to play on the fakes")

func howManyLives() int {
	switch {
	case *livesFlag > 0:
		return *livesFlag
	case corpus.UnderRaceDetector():
		return 10
	case corpus.Exhaustive():
		return 2000
	}
	return 30
}

func TestLives(t *testing.T) {
	var mu sync.Mutex
	met := map[string]int{}
	t.Cleanup(func() {
		for _, what := range slices.Sorted(maps.Keys(met)) {
			if !t.Failed() {
				t.Logf("%7d %s", met[what], what)
			}
		}
	})
	for seed := range howManyLives() {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			forge := everyforge.All[seed%len(everyforge.All)]
			synctest.Test(t, func(t *testing.T) {
				l := live(t, stage{open: openOnFake(forge)}, seed)
				l.report(seed, forge.Name)
				mu.Lock()
				defer mu.Unlock()
				for what, n := range l.met {
					met[what] += n
				}
			})
		})
	}
}

// report fails the test with the story of a life that ended in a breach.
func (l *life) report(seed int, forge string) {
	if len(l.breaches) == 0 {
		return
	}
	l.t.Errorf("seed %d on %s: %s\n\n%s", seed, forge, strings.Join(l.breaches, "\n"), strings.Join(l.story, "\n"))
	if testing.Verbose() {
		for _, c := range l.pr.comments() {
			l.t.Logf("comment %d at %s, resolved=%t:\n%s", c.id, c.place, c.resolved, markerLine.ReplaceAllString(c.body, "$1"))
		}
	}
}
