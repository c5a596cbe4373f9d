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
	writes []func(*replayed)

	// claimed holds new threads that show findings, as the forge's replies gave them.
	// They are not replayed, since such a thread is believed only once a read shows it.
	claimed []provider.Thread
}

// replayed is a snapshot that is being changed, with the index of each thread by its id.
type replayed struct {
	provider.Snapshot
	at map[string]int
}

// replay returns a copy of snap with the writes in it. Each does nothing when the
// snapshot shows it already.
func (j *journal) replay(snap *provider.Snapshot) *provider.Snapshot {
	c := replayed{*snap, make(map[string]int, len(snap.Threads))}
	for i, t := range snap.Threads {
		c.at[t.ID] = i
	}
	c.Threads, c.Reviews = slices.Clone(snap.Threads), slices.Clone(snap.Reviews)
	for _, write := range j.writes {
		write(&c)
	}
	c.Threads = slices.DeleteFunc(c.Threads, func(t provider.Thread) bool { return t.Comments == nil })
	return &c.Snapshot
}

func (j *journal) add(write func(*replayed)) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.writes = append(j.writes, write)
}

func (j *journal) claim(t provider.Thread) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.claimed = append(j.claimed, t)
}

func (j *journal) addThread(t provider.Thread) {
	j.add(func(snap *replayed) {
		if _, ok := snap.at[t.ID]; !ok {
			snap.at[t.ID], snap.Threads = len(snap.Threads), append(snap.Threads, t)
		}
	})
}

func (j *journal) changeThread(id string, change func(*provider.Thread)) {
	j.add(func(snap *replayed) {
		if i, ok := snap.at[id]; ok {
			t := &snap.Threads[i]
			t.Comments = slices.Clone(t.Comments)
			change(t)
		}
	})
}

func (j *journal) removeThread(id string) {
	j.add(func(snap *replayed) {
		if i, ok := snap.at[id]; ok {
			snap.Threads[i].Comments = nil // dropped at the end, so that the indexes hold
			delete(snap.at, id)
		}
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
	j.add(func(snap *replayed) {
		if i := slices.IndexFunc(snap.Reviews, func(old provider.Review) bool { return old.ID == r.ID }); i < 0 {
			snap.Reviews = append(snap.Reviews, r)
		} else if overwrite {
			snap.Reviews[i].Body = r.Body
		}
	})
}

func (j *journal) setVote(v provider.Vote) {
	j.add(func(snap *replayed) { snap.Vote = v })
}
