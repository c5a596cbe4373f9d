package review

// Turns counts the pull requests that p keeps a turn for.
func Turns(p *Poster) int { return p.turns.locks.Len() }
