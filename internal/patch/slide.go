package patch

import "cmp"

// A group is a run of changed lines on one side. It can slide down, and leave
// the diff as short, whenever its first line equals the line after it.
type group struct {
	side
	start, end int

	// gap is the number of unchanged lines above. Groups with the same gap on the
	// two sides form one edit.
	gap int
}

// changedGaps tells, for each number of unchanged lines, whether a group follows that many.
func (s side) changedGaps() []bool {
	gaps := make([]bool, 1, len(s.changed)+1)
	for _, changed := range s.changed {
		if changed {
			gaps[len(gaps)-1] = true
		} else {
			gaps = append(gaps, false)
		}
	}
	return gaps
}

// slideGroups puts each group where git does. It joins the groups that can be
// made to touch. Each then goes opposite a change on the other side if it can,
// and otherwise where it best fits the blank lines and indentation.
func (s side) slideGroups(otherGaps []bool) {
	for g := (group{side: s}); g.start < len(s.lines); g.start, g.gap = g.end+1, g.gap+1 {
		if g.end = s.endOfRun(g.start); g.end == g.start {
			continue
		}
		highestEnd := g.absorbNeighbours()
		g.raiseTo(g.bestEnd(highestEnd, otherGaps))
	}
}

// absorbNeighbours slides g up and down until it grows no more, and leaves it
// at its lowest. It returns where g ends at its highest.
func (g *group) absorbNeighbours() (highestEnd int) {
	for size := 0; size != g.end-g.start; {
		size = g.end - g.start
		for g.slideUp() {
		}
		highestEnd = g.end
		for g.slideDown() {
		}
	}
	return highestEnd
}

func (g *group) slideUp() bool {
	if g.start == 0 || g.ids[g.start-1] != g.ids[g.end-1] {
		return false
	}
	g.start, g.end, g.gap = g.start-1, g.end-1, g.gap-1
	g.changed[g.start], g.changed[g.end] = true, false
	for g.start > 0 && g.changed[g.start-1] {
		g.start--
	}
	return true
}

func (g *group) slideDown() bool {
	if g.end == len(g.ids) || g.ids[g.start] != g.ids[g.end] {
		return false
	}
	g.changed[g.start], g.changed[g.end] = false, true
	g.start, g.end, g.gap = g.start+1, g.endOfRun(g.end), g.gap+1
	return true
}

func (g *group) raiseTo(end int) {
	for g.end > end {
		g.slideUp()
	}
}

// bestEnd chooses where g, which is at its lowest, should end. The lower place wins a tie.
func (g *group) bestEnd(highestEnd int, otherGaps []bool) int {
	const maxRise = 100
	for end := g.end; end >= highestEnd; end-- {
		if otherGaps[g.gap-(g.end-end)] {
			return end
		}
	}
	size := g.end - g.start
	first := max(highestEnd, g.end-size-1, g.end-maxRise)
	best, bestScore := first, g.scoreEdges(first-size, first)
	for end := first + 1; end <= g.end; end++ {
		if score := g.scoreEdges(end-size, end); !score.worseThan(bestScore) {
			best, bestScore = end, score
		}
	}
	return best
}

// A score rates the places where a group begins and ends. Less is better. The
// weights are those of git's indent heuristic, which were fitted to people's choices.
type score struct{ indent, penalty int }

const (
	indentWeight = 60

	atStartOfFile  = 1
	atEndOfFile    = 21
	perBlankAbove  = -30
	perBlankBelow  = -24
	intoBlock      = -4
	intoBlockBlank = 10
	outOfBlock     = 23
	betweenBlocks  = 24
	outdentBlank   = 17
)

func (s score) worseThan(t score) bool {
	return indentWeight*cmp.Compare(s.indent, t.indent)+s.penalty > t.penalty
}

func (s side) scoreEdges(start, end int) score {
	top, bottom := s.scoreEdge(start), s.scoreEdge(end)
	return score{top.indent + bottom.indent, top.penalty + bottom.penalty}
}

// scoreEdge rates the boundary above line i.
func (s side) scoreEdge(i int) score {
	above, blanksAbove := s.nextIndent(i-1, -1)
	following, blanksFollowing := s.nextIndent(i+1, +1)
	indent, blanksBelow, penalty := noIndent, 0, 0
	if i == 0 {
		penalty += atStartOfFile
	}
	if i == len(s.lines) {
		penalty += atEndOfFile
	} else {
		indent = indentOf(s.lines[i])
	}
	if indent == noIndent {
		indent, blanksBelow = following, 1+blanksFollowing
	}
	penalty += perBlankAbove*blanksAbove + perBlankBelow*blanksBelow

	switch blank := blanksAbove+blanksBelow > 0; {
	case indent == noIndent || above == noIndent || indent == above:
	case indent > above && blank:
		penalty += intoBlockBlank
	case indent > above:
		penalty += intoBlock
	case blank:
		penalty += outdentBlank
	case following > indent:
		penalty += betweenBlocks
	default:
		penalty += outOfBlock
	}
	return score{indent, penalty}
}

// noIndent stands for a blank line, or for none.
const noIndent = -1

// nextIndent returns the indent of the first line from i on that is not blank,
// and the number of blank ones before it. A long blank stretch counts as the margin.
func (s side) nextIndent(i, step int) (indent, blanks int) {
	const maxBlanks = 20
	for ; 0 <= i && i < len(s.lines); i += step {
		if indent = indentOf(s.lines[i]); indent != noIndent {
			return indent, blanks
		}
		if blanks++; blanks == maxBlanks {
			return 0, blanks
		}
	}
	return noIndent, blanks
}

func indentOf(line string) int {
	const tabWidth, maxIndent = 8, 200
	width := 0
	for i := range len(line) {
		switch line[i] {
		case ' ':
			width++
		case '\t':
			width += tabWidth - width%tabWidth
		case '\r', '\n':
		default:
			return width
		}
		if width >= maxIndent {
			return maxIndent
		}
	}
	return noIndent
}
