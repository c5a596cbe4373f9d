package transport

import (
	"crypto/sha256"
	"maps"
	"slices"
	"sync"
	"time"
)

// A credential stands for a token, which need not outlive its sessions.
type credential [sha256.Size]byte

func credentialOf(token string) credential { return sha256.Sum256([]byte(token)) }

// everyBudget names a hold on all of a credential's requests.
const everyBudget = ""

// pacingWindow is a minute and a margin, since the forge counts a request when it
// arrives and not when it leaves.
const pacingWindow = time.Minute + 2*time.Second

// limits is what a client's goroutines know about each credential's allowance.
type limits struct {
	perMinute int

	mu         sync.Mutex
	allowances map[credential]*allowance
	sweepAt    int // the size at which idle allowances are next dropped
}

type allowance struct {
	holds map[string]time.Time // by budget

	// writes holds, in order, the times of the recent writes and of those that wait.
	// A token bucket would let a full burst and a minute's refill into one minute.
	writes []time.Time
}

// heldUntil returns the time before which no request may draw on budget.
func (l *limits) heldUntil(who credential, budget string) time.Time {
	l.mu.Lock()
	defer l.mu.Unlock()
	a := l.allowances[who]
	if a == nil {
		return time.Time{}
	}
	return later(a.holds[everyBudget], a.holds[budget])
}

func (l *limits) hold(who credential, budget string, until time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	holds := l.allowanceOf(who).holds
	holds[budget] = later(holds[budget], until)
}

// reserveWrite books the next free moment for a write.
func (l *limits) reserveWrite(who credential) (at time.Time, giveBack func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	a := l.allowanceOf(who)
	a.forgetOldWrites()
	at = time.Now()
	if n := len(a.writes); n >= l.perMinute {
		at = a.writes[n-l.perMinute].Add(pacingWindow)
	}
	if n := len(a.writes); n > 0 {
		at = later(at, a.writes[n-1])
	}
	a.writes = append(a.writes, at)
	return at, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if i := slices.IndexFunc(a.writes, at.Equal); i >= 0 {
			a.writes = slices.Delete(a.writes, i, i+1)
		}
	}
}

func (a *allowance) forgetOldWrites() {
	for len(a.writes) > 0 && time.Since(a.writes[0]) >= pacingWindow {
		a.writes = a.writes[1:]
	}
}

// allowanceOf needs l.mu. Each time the map has doubled it forgets the
// credentials that are as good as new, so rotating tokens do not pile up.
func (l *limits) allowanceOf(who credential) *allowance {
	if a := l.allowances[who]; a != nil {
		return a
	}
	if l.allowances == nil {
		l.allowances = map[credential]*allowance{}
	}
	if len(l.allowances) >= l.sweepAt {
		maps.DeleteFunc(l.allowances, func(_ credential, a *allowance) bool { return a.idle() })
		l.sweepAt = 2 * len(l.allowances)
	}
	a := &allowance{holds: map[string]time.Time{}}
	l.allowances[who] = a
	return a
}

func (a *allowance) idle() bool {
	for _, until := range a.holds {
		if until.After(time.Now()) {
			return false
		}
	}
	a.forgetOldWrites()
	return len(a.writes) == 0
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
