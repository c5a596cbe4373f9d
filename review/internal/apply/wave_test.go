package apply

import (
	"fmt"
	"testing"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/step"
)

func TestWavesKeepEachThreadsStepsInOrder(t *testing.T) {
	var steps []*step.Step
	for _, id := range []string{"a", "b"} {
		thread := &provider.Thread{ID: id, Comments: make([]provider.Comment, 1)}
		steps = append(steps, step.Edit(step.ID("edit:"+id), &ledger.Body{Thread: thread}, ""), step.SetResolved(thread, true))
	}
	for width, want := range map[int]string{1: "[[edit:a]]", 4: "[[edit:a edit:b] [resolve:a resolve:b]]"} {
		waves, _ := nextWaves(steps, provider.Capabilities{ConcurrentWrites: width})
		ids := make([][]step.ID, len(waves))
		for i, w := range waves {
			for _, s := range w {
				ids[i] = append(ids[i], s.ID)
			}
		}
		if got := fmt.Sprint(ids); got != want {
			t.Errorf("%d at a time: got %s, want %s", width, got, want)
		}
	}
}
