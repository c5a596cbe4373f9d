package review

// Turns counts the pull requests that p keeps a turn for.
func Turns(p *Poster) int {
	p.turns.mu.Lock()
	defer p.turns.mu.Unlock()
	return len(p.turns.waiting)
}
