package anchor

import (
	"regexp"
	"strings"
)

// A piece is a part of a quote between ellipses.
type piece struct {
	needle string

	// skipsLines is set when whole lines may have been left out before it.
	skipsLines bool
}

var (
	ellipsis = regexp.MustCompile(`\[(?:\.{3}|…)\]|/\*\s*(?:\.{3}|…)\s*\*/|\.{3}|…`)

	// ellipsisLine also matches a comment such as "// ... more cases".
	ellipsisLine = regexp.MustCompile(`^(?:[\[(]?(?:\.{3,}|…)[\])]?[,;]?|(?://|#|/\*|<!--|--)\s*(?:\.{3}|…).*)$`)
)

// maxElided is how many bytes one ellipsis can stand for.
const maxElided = 16 << 10

// cutAtEllipses returns the pieces of a quote that leaves code out. There are
// none if it does not, or if it keeps no word by which to know the code.
func cutAtEllipses(lines []string) []piece {
	var (
		pieces             []piece
		kept               []string
		elided, skipsLines bool

		// A cut that no space is beside may fall inside a word.
		startsInWord bool
	)
	cut := func() {
		elided = true
		if needle := strings.Trim(anySpacing.needle(kept), "\n"); needle != "" {
			if startsInWord {
				needle = strings.TrimPrefix(needle, wordStart)
			}
			pieces, skipsLines = append(pieces, piece{needle, skipsLines}), false
		}
		kept, startsInWord = nil, false
	}
	for _, line := range lines {
		if line = trim(line); ellipsisLine.MatchString(line) {
			cut()
			skipsLines = true
			continue
		}
		parts := ellipsis.Split(line, -1)
		for i, part := range parts[:len(parts)-1] {
			kept = append(kept, part)
			before := len(pieces)
			cut()
			if len(pieces) > before && !strings.HasSuffix(part, " ") {
				pieces[before].needle = strings.TrimSuffix(pieces[before].needle, wordEnd)
			}
			startsInWord = parts[i+1] != "" && parts[i+1][0] != ' '
		}
		last := parts[len(parts)-1]
		kept = append(kept, last)
		skipsLines = skipsLines || len(parts) > 1 && last == ""
	}
	if !elided {
		return nil
	}
	cut()
	for _, p := range pieces {
		if strings.ContainsAny(p.needle, wordStart+wordEnd) {
			return pieces
		}
	}
	return nil
}

// findPieces returns the places in s where the pieces stand in order. A first
// piece that stands in very many places does not plainly mean any.
func (h *haystack) findPieces(pieces []piece, s stretch, limit int) []match {
	head := pieces[0].needle
	if len(pieces) == 1 {
		return h.find(head, s, limit)
	}
	offsets, all := h.lookUp(head, s)
	if !all {
		offsets = nil
		for at := h.next(head, s); at >= 0; at = h.next(head, stretch{at + 1, s.to}) {
			if offsets = append(offsets, at); len(offsets) == sample {
				return nil
			}
		}
	}
	var found []match
	for _, at := range offsets {
		end := at + len(head)
		for _, p := range pieces[1:] {
			if end >= 0 {
				end = h.endOf(p, stretch{end, min(s.to, end+maxElided)})
			}
		}
		if end < 0 || len(found) == limit {
			continue
		}
		if m, ok := h.matchOf(stretch{at, end}); ok {
			found = appendNew(found, m)
		}
	}
	return found
}

// endOf returns the offset after p, which follows left-out code at the start of
// s, or -1. A piece that closes a bracket must close the one that is open there.
func (h *haystack) endOf(p piece, s stretch) int {
	const opening, closing = "([{", ")]}"
	kind := strings.IndexByte(closing, p.needle[0])
	if kind < 0 {
		if lineEnd := h.next("\n", s); !p.skipsLines && lineEnd >= 0 {
			s.to = min(s.to, lineEnd+len(p.needle))
		}
		if at := h.next(p.needle, s); at >= 0 {
			return at + len(p.needle)
		}
		return -1
	}
	for at, depth := s.from, 0; at < s.to; at++ {
		switch {
		case depth <= 0 && strings.HasPrefix(h.text[at:s.to], p.needle):
			return at + len(p.needle)
		case h.text[at] == opening[kind]:
			depth++
		case h.text[at] == closing[kind]:
			if depth--; depth < 0 && !p.skipsLines {
				return -1
			}
		}
	}
	return -1
}
