package secret

// minLiteral is the length of the shortest literal that a finder can look for.
const minLiteral = 3

// A finder looks for many literals in one pass, as an Aho-Corasick automaton.
type finder struct {
	// starts has a bit for the hash of each literal's first bytes, so that most
	// text never enters the automaton.
	starts [1 << (hashBits - 6)]uint64

	next   map[edge]state
	states []stateInfo
}

// A state stands for a prefix of some literal. The zero state is the empty one.
type state int32

type edge uint64

func edgeFrom(s state, c byte) edge { return edge(s)<<8 | edge(c) }

type stateInfo struct {
	fallback state // the longest proper suffix that is a state too
	longest  int32 // the length of the longest literal that ends here
}

const hashBits = 18

func hashAt(text string, i int) uint32 {
	return (uint32(text[i]) | uint32(text[i+1])<<8 | uint32(text[i+2])<<16) * 0x9e3779b1 >> (32 - hashBits)
}

// newFinder takes literals of at least minLiteral bytes.
func newFinder(literals []string) *finder {
	f := &finder{next: map[edge]state{}, states: make([]stateInfo, 1)}
	type cursor struct {
		literal string
		at      state
	}
	cursors := make([]cursor, len(literals))
	for i, literal := range literals {
		hash := hashAt(literal, 0)
		f.starts[hash/64] |= 1 << (hash % 64)
		cursors[i].literal = literal
	}
	// All literals grow together, since a state's fallback is a shorter one.
	for depth := 0; len(cursors) > 0; depth++ {
		unfinished := cursors[:0]
		for _, c := range cursors {
			c.at = f.extend(c.at, c.literal[depth])
			if len(c.literal) == depth+1 {
				f.states[c.at].longest = int32(len(c.literal))
			} else {
				unfinished = append(unfinished, c)
			}
		}
		cursors = unfinished
	}
	return f
}

// extend returns the state for s's prefix followed by c, which it adds if need be.
func (f *finder) extend(s state, c byte) state {
	if known, ok := f.next[edgeFrom(s, c)]; ok {
		return known
	}
	var fallback state
	if s != 0 {
		fallback = f.step(f.states[s].fallback, c)
	}
	added := state(len(f.states))
	f.states = append(f.states, stateInfo{fallback, f.states[fallback].longest})
	f.next[edgeFrom(s, c)] = added
	return added
}

func (f *finder) step(s state, c byte) state {
	for {
		if next, ok := f.next[edgeFrom(s, c)]; ok || s == 0 {
			return next
		}
		s = f.states[s].fallback
	}
}

// each calls visit with the longest literal that ends at each offset of text.
func (f *finder) each(text string, visit func(span)) {
	var s state
	for i := 0; i < len(text); i++ {
		if s == 0 {
			if i = f.nextStart(text, i); i == len(text) {
				return
			}
		}
		s = f.step(s, text[i])
		if n := int(f.states[s].longest); n > 0 {
			visit(span{i + 1 - n, i + 1})
		}
	}
}

// nextStart returns the first offset from i on at which a literal may start, or
// len(text).
func (f *finder) nextStart(text string, i int) int {
	for ; i+minLiteral <= len(text); i++ {
		if hash := hashAt(text, i); f.starts[hash/64]&(1<<(hash%64)) != 0 {
			return i
		}
	}
	return len(text)
}
