package fakeforge

import (
	"net/http"
	"time"
)

// A Quota is a limit that the forge documents on the requests of one token in any
// span of time. Unlike a [Fault], it is always in force.
type Quota struct {
	Most int
	Per  time.Duration

	// Counts reports whether a request draws on the quota.
	Counts func(Request) bool

	// Refuse answers a request that does not fit, and will after the wait.
	Refuse func(w http.ResponseWriter, r *http.Request, wait time.Duration)
}

// A quotaKey names one token's share of one of the wire's quotas.
type quotaKey struct {
	quota int
	token string
}

// withinQuotas passes on the requests that every quota has room for.
func (s *Server) withinQuotas(next http.Handler) http.Handler {
	// spent holds the times of the requests that still count. Handlers run one at a time.
	spent := map[quotaKey][]time.Time{}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var drawn []quotaKey
		for i, q := range s.wire.Quotas {
			if !q.Counts(CallOf(r).Request) {
				continue
			}
			key := quotaKey{i, tokenOf(r)}
			for len(spent[key]) > 0 && time.Since(spent[key][0]) >= q.Per {
				spent[key] = spent[key][1:]
			}
			if len(spent[key]) >= q.Most {
				wait := q.Per - time.Since(spent[key][0]).Truncate(time.Second)
				q.Refuse(w, r, wait)
				return
			}
			drawn = append(drawn, key)
		}
		for _, key := range drawn {
			spent[key] = append(spent[key], time.Now())
		}
		next.ServeHTTP(w, r)
	})
}
