package remote

import (
	"slices"
	"sync"

	"github.com/reviewpost/reviewpost/provider"
)

// A journal holds the writes that the forge has acknowledged. It is replayed over
// every later snapshot, so that a read which lags cannot cause a second write.
type journal struct {
	mu     sync.Mutex // for writes that overlap
	writes []func(*provider.Snapshot)

	// claimed holds new threads that show findings, as the forge's replies gave them.
	// They are not replayed, since such a thread is believed only once a read shows it.
	claimed []provider.Thread
}

// replay returns a copy of snap with the writes in it. Each does nothing when the
// snapshot shows it already.
func (j *journal) replay(snap *provider.Snapshot) *provider.Snapshot {
	c := *snap
	c.Threads, c.Reviews = slices.Clone(snap.Threads), slices.Clone(snap.Reviews)
	for _, write := range j.writes {
		write(&c)
	}
	return &c
}

func (j *journal) add(write func(*provider.Snapshot)) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.writes = append(j.writes, write)
}

func (j *journal) claim(t provider.Thread) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.claimed = append(j.claimed, t)
}

func threadIndex(snap *provider.Snapshot, id string) int {
	return slices.IndexFunc(snap.Threads, func(t provider.Thread) bool { return t.ID == id })
}

func (j *journal) addThread(t provider.Thread) {
	j.add(func(snap *provider.Snapshot) {
		if threadIndex(snap, t.ID) < 0 {
			snap.Threads = append(snap.Threads, t)
		}
	})
}

func (j *journal) changeThread(id string, change func(*provider.Thread)) {
	j.add(func(snap *provider.Snapshot) {
		if i := threadIndex(snap, id); i >= 0 {
			t := &snap.Threads[i]
			t.Comments = slices.Clone(t.Comments)
			change(t)
		}
	})
}

func (j *journal) removeThread(id string) {
	j.add(func(snap *provider.Snapshot) {
		snap.Threads = slices.DeleteFunc(snap.Threads, func(t provider.Thread) bool { return t.ID == id })
	})
}

// putComment adds a reply or, with overwrite, also replaces a comment's text.
func (j *journal) putComment(threadID string, c provider.Comment, overwrite bool) {
	j.changeThread(threadID, func(t *provider.Thread) {
		if i := slices.IndexFunc(t.Comments, func(old provider.Comment) bool { return old.ID == c.ID }); i < 0 {
			t.Comments = append(t.Comments, c)
		} else if overwrite {
			t.Comments[i].Body = c.Body
		}
	})
}

func (j *journal) putReview(r provider.Review, overwrite bool) {
	j.add(func(snap *provider.Snapshot) {
		if i := slices.IndexFunc(snap.Reviews, func(old provider.Review) bool { return old.ID == r.ID }); i < 0 {
			snap.Reviews = append(snap.Reviews, r)
		} else if overwrite {
			snap.Reviews[i].Body = r.Body
		}
	})
}

func (j *journal) setVote(v provider.Vote) {
	j.add(func(snap *provider.Snapshot) { snap.Vote = v })
}
