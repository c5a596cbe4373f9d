package transport

import (
	"crypto/sha256"
	"maps"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// A credential stands for a token, which need not outlive its sessions.
type credential [sha256.Size]byte

func credentialOf(token string) credential { return sha256.Sum256([]byte(token)) }

// everyBudget names a hold on all of a credential's requests.
const everyBudget = ""

// limits is what a client's goroutines know about each credential's allowance.
type limits struct {
	burst    int
	interval time.Duration

	mu         sync.Mutex
	allowances map[credential]*allowance
	sweepAt    int // the size at which idle allowances are next dropped
}

type allowance struct {
	holds  map[string]time.Time // by budget
	writes *rate.Limiter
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
	if l.interval == 0 {
		return time.Time{}, func() {}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now()
	booking := l.allowanceOf(who).writes.ReserveN(now, 1)
	return now.Add(booking.DelayFrom(now)), booking.Cancel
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
	a := &allowance{holds: map[string]time.Time{}, writes: rate.NewLimiter(rate.Every(l.interval), max(l.burst, 1))}
	l.allowances[who] = a
	return a
}

func (a *allowance) idle() bool {
	for _, until := range a.holds {
		if until.After(time.Now()) {
			return false
		}
	}
	return a.writes.Tokens() >= float64(a.writes.Burst())
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
