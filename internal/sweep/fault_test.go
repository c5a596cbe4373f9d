package sweep

import (
	"fmt"
	"hash/fnv"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

// What can happen as a request arrives, besides the server's own faults.
const (
	killedBefore fakeforge.Fault = "killed before storing"
	killedAfter  fakeforge.Fault = "killed after storing"
	pushed       fakeforge.Fault = "push"
	closed       fakeforge.Fault = "closed"
	merged       fakeforge.Fault = "merged"

	// lagging hides the write from the next lagReads reads.
	lagging fakeforge.Fault = "reads lag"
)

const lagReads = 2

// A blow is a fault at one request, counted from the start of the job.
type blow struct {
	at    int
	fault fakeforge.Fault
}

type schedule []blow

func (s schedule) String() string {
	var parts []string
	for _, b := range s {
		parts = append(parts, fmt.Sprintf("%s at %d", b.fault, b.at))
	}
	return strings.Join(parts, ", ")
}

func (s schedule) has(faults ...fakeforge.Fault) bool {
	return slices.ContainsFunc(s, func(b blow) bool { return slices.Contains(faults, b.fault) })
}

var severalInGraphQL = regexp.MustCompile(`\$id1|addPullRequestReview\(`)

// faultsAt lists the faults that differ from one another at r. A read stores
// nothing, and only a review or a document of several mutations has a batch.
func faultsAt(server *fakeforge.Server, r fakeforge.Request) []fakeforge.Fault {
	return slices.DeleteFunc(append(server.Faults(), killedBefore, killedAfter, pushed, closed, merged, lagging), func(f fakeforge.Fault) bool {
		switch f {
		case fakeforge.ErrorAfter, fakeforge.HangAfter, killedAfter, lagging:
			return !r.Write
		case fakeforge.PartialBatch:
			return !r.Write || !strings.HasSuffix(r.URL.Path, "/reviews") && !severalInGraphQL.Match(r.Body)
		}
		return false
	})
}

// inject has the server follow a schedule. It delays each request by a time that
// only its content decides, which in a bubble fixes the order of those that overlap.
func (h *host) inject(s schedule) {
	if h.isTarget == nil {
		h.isTarget = func(b blow, _ fakeforge.Request) bool { return b.at == len(h.requests) }
	}
	h.server.OnRequest(func(r fakeforge.Request) fakeforge.Fault {
		sum := fnv.New32a()
		fmt.Fprint(sum, r, len(r.Body))
		time.Sleep(time.Duration(sum.Sum32()) % time.Millisecond)

		h.mu.Lock()
		defer h.mu.Unlock()
		if h.killed {
			return fakeforge.Refused
		}
		fault := fakeforge.NoFault
		for _, b := range s {
			if h.isTarget(b, r) {
				fault = h.strike(b.fault, fault)
			}
		}
		h.requests = append(h.requests, r)
		return fault
	})
}

// strike returns what the server is to do to the request, which is otherwise the
// case unless f says.
func (h *host) strike(f, otherwise fakeforge.Fault) fakeforge.Fault {
	switch f {
	case killedBefore, killedAfter:
		h.kill()
		if h.killed = true; f == killedAfter {
			return fakeforge.HangAfter
		}
		return fakeforge.HangBefore
	case pushed:
		h.push(shifted(h.content))
	case closed:
		h.pr.(fakePR).Close()
	case merged:
		h.pr.(fakePR).Merge(provider.Squash)
	case lagging:
		h.server.Lag(lagReads)
	default:
		return f
	}
	return otherwise
}
