package similar

import "slices"

// A set is distinct hashes, sorted.
type set []uint64

func newSet(ids []uint64) set {
	slices.Sort(ids)
	return slices.Compact(ids)
}

// shared counts the members that s and t have in common.
func (s set) shared(t set) int {
	n := 0
	for i, j := 0, 0; i < len(s) && j < len(t); {
		switch {
		case s[i] < t[j]:
			i++
		case s[i] > t[j]:
			j++
		default:
			n, i, j = n+1, i+1, j+1
		}
	}
	return n
}

// overlap returns how much of the smaller set is in the larger, from 0 to 1.
func (s set) overlap(t set) float64 {
	return float64(s.shared(t)) / float64(max(1, min(len(s), len(t))))
}

// agreement returns how much of the larger set is in the smaller, from 0 to 1.
func (s set) agreement(t set) float64 {
	return float64(s.shared(t)) / float64(max(1, len(s), len(t)))
}

func (s set) has(id uint64) bool {
	_, ok := slices.BinarySearch(s, id)
	return ok
}

type term struct {
	id     uint64
	weight float64
}

// A vector is terms sorted by id, whose squared weights add up to 1.
type vector []term

// cosine returns the dot product of v and w, and how many terms they share.
func (v vector) cosine(w vector) (sum float64, shared int) {
	for i, j := 0, 0; i < len(v) && j < len(w); {
		switch {
		case v[i].id < w[j].id:
			i++
		case v[i].id > w[j].id:
			j++
		default:
			sum, shared = sum+v[i].weight*w[j].weight, shared+1
			i, j = i+1, j+1
		}
	}
	return sum, shared
}
