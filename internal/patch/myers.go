package patch

import (
	"math"
	"slices"
)

// A point is a position in both texts: the number of lines before it in each.
// Its diagonal is a minus b.
type point struct{ a, b int }

// A region is a stretch of both texts.
type region struct{ start, end point }

// trimmed returns r without the lines that are equal at its start and its end.
func (r region) trimmed(a, b []int) region {
	for !r.oneSided() && a[r.start.a] == b[r.start.b] {
		r.start = point{r.start.a + 1, r.start.b + 1}
	}
	for !r.oneSided() && a[r.end.a-1] == b[r.end.b-1] {
		r.end = point{r.end.a - 1, r.end.b - 1}
	}
	return r
}

func (r region) oneSided() bool { return r.start.a == r.end.a || r.start.b == r.end.b }

// Past patientCost edits from each end of a region, the search settles for a
// split that may not be the best: one beside longRun equal lines.
const (
	patientCost = 256
	longRun     = 20
)

// A search is the linear-space form of E. Myers, "An O(ND) Difference Algorithm
// and Its Variations" (1986). It breaks ties, and cuts a long search short, as git does.
type search struct {
	a, b              []int
	forward, backward frontier

	// maxCost is the number of edits at which the furthest point so far must do.
	maxCost int
}

// A frontier holds how far paths of one cost get, from one end of a region, on
// every second diagonal from low to high.
type frontier struct {
	low, high int
	reach     []int // the position in a, for each diagonal plus offset
	offset    int
}

// differences returns the regions in which a and b differ.
func differences(a, b []int) []region {
	diagonals := len(a) + len(b) + 3
	s := search{
		a: a, b: b, maxCost: max(roughSqrt(diagonals), patientCost),
		forward:  frontier{reach: make([]int, diagonals), offset: len(b) + 1},
		backward: frontier{reach: make([]int, diagonals), offset: len(b) + 1},
	}
	return s.divide(nil, region{end: point{len(a), len(b)}}, false)
}

// divide appends the differences in r. If exact is set, they are the fewest possible.
func (s *search) divide(found []region, r region, exact bool) []region {
	if r = r.trimmed(s.a, s.b); r.oneSided() {
		return append(found, r)
	}
	middle, exactBefore, exactAfter := s.split(r, exact)
	found = s.divide(found, region{r.start, middle}, exactBefore)
	return s.divide(found, region{middle, r.end}, exactAfter)
}

// split searches r from both ends until the paths meet. A half that the search
// has crossed is known to be cheap, and so can be searched exactly.
func (s *search) split(r region, exact bool) (middle point, exactBefore, exactAfter bool) {
	s.forward.begin(r.start)
	s.backward.begin(r.end)
	for cost := 1; ; cost++ {
		p, met, runAhead := s.stepForward(r)
		if met {
			return p, true, true
		}
		p, met, runBehind := s.stepBackward(r)
		if met {
			return p, true, true
		}
		if exact {
			continue
		}
		if cost > patientCost && (runAhead || runBehind) {
			if p, ok := s.besideLongRun(r, &s.forward, r.start, -longRun, cost); ok {
				return p, true, false
			}
			if p, ok := s.besideLongRun(r, &s.backward, r.end, 0, cost); ok {
				return p, false, true
			}
		}
		if cost >= s.maxCost {
			ahead, behind := s.forward.furthest(r, r.start), s.backward.furthest(r, r.end)
			if distance(ahead, r.start) > distance(behind, r.end) {
				return ahead, true, false
			}
			return behind, false, true
		}
	}
}

// stepForward extends each path from the start by one edit and the equal lines after it.
func (s *search) stepForward(r region) (p point, met, sawLongRun bool) {
	f := &s.forward
	f.widen(r, -1)
	for d := f.high; d >= f.low; d -= 2 {
		from := max(f.at(d-1)+1, f.at(d+1))
		p = point{from, from - d}
		for p.a < r.end.a && p.b < r.end.b && s.a[p.a] == s.b[p.b] {
			p = point{p.a + 1, p.b + 1}
		}
		f.set(d, p.a)
		if s.backward.holds(d) && s.backward.at(d) <= p.a {
			return p, true, false
		}
		sawLongRun = sawLongRun || p.a-from > longRun
	}
	return p, false, sawLongRun
}

// stepBackward mirrors stepForward.
func (s *search) stepBackward(r region) (p point, met, sawLongRun bool) {
	f := &s.backward
	f.widen(r, math.MaxInt)
	for d := f.high; d >= f.low; d -= 2 {
		from := min(f.at(d-1), f.at(d+1)-1)
		p = point{from, from - d}
		for p.a > r.start.a && p.b > r.start.b && s.a[p.a-1] == s.b[p.b-1] {
			p = point{p.a - 1, p.b - 1}
		}
		f.set(d, p.a)
		if s.forward.holds(d) && p.a <= s.forward.at(d) {
			return p, true, false
		}
		sawLongRun = sawLongRun || from-p.a > longRun
	}
	return p, false, sawLongRun
}

// besideLongRun returns the point of f that has come furthest from origin, among
// those that have come far for their cost and have longRun equal lines at runOffset.
func (s *search) besideLongRun(r region, f *frontier, origin point, runOffset, cost int) (best point, ok bool) {
	bestGain := 4 * cost
	for d := f.high; d >= f.low; d -= 2 {
		p := point{f.at(d), f.at(d) - d}
		gain := distance(p, origin) - abs(d-(origin.a-origin.b))
		run := point{p.a + runOffset, p.b + runOffset}
		inside := r.start.a < p.a && p.a < r.end.a && r.start.b < p.b && p.b < r.end.b &&
			r.start.a <= run.a && run.a+longRun <= r.end.a && r.start.b <= run.b && run.b+longRun <= r.end.b
		if gain > bestGain && inside && slices.Equal(s.a[run.a:run.a+longRun], s.b[run.b:run.b+longRun]) {
			best, bestGain, ok = p, gain, true
		}
	}
	return best, ok
}

func (f *frontier) at(diagonal int) int { return f.reach[diagonal+f.offset] }
func (f *frontier) set(diagonal, a int) { f.reach[diagonal+f.offset] = a }

func (f *frontier) holds(diagonal int) bool {
	return f.low <= diagonal && diagonal <= f.high && (diagonal-f.low)%2 == 0
}

func (f *frontier) begin(p point) {
	f.low, f.high = p.a-p.b, p.a-p.b
	f.set(f.low, p.a)
}

// widen moves to the diagonals of the next cost that are inside r, and puts
// unreached beyond them, so that no path comes from there.
func (f *frontier) widen(r region, unreached int) {
	if f.low > r.start.a-r.end.b {
		f.low--
		f.set(f.low-1, unreached)
	} else {
		f.low++
	}
	if f.high < r.end.a-r.start.b {
		f.high++
		f.set(f.high+1, unreached)
	} else {
		f.high--
	}
}

// furthest returns the point of f, drawn back into r, that is furthest from origin.
func (f *frontier) furthest(r region, origin point) point {
	best := origin
	for d := f.high; d >= f.low; d -= 2 {
		a := min(max(f.at(d), r.start.a, r.start.b+d), r.end.a, r.end.b+d)
		if p := (point{a, a - d}); distance(p, origin) > distance(best, origin) {
			best = p
		}
	}
	return best
}

func distance(p, q point) int { return abs(p.a-q.a) + abs(p.b-q.b) }

func abs(n int) int { return max(n, -n) }
