// Package texthash turns text into the numbers by which findings are compared.
// They are stored on pull requests, so how they are computed must not change.
package texthash

import (
	"hash/fnv"
	"io"
	"regexp"
	"strings"
)

// Base is the multiplier of a polynomial hash over a sequence of sums.
const Base = 0x100000001b3

// Messages cite other lines ("declared on line 12", "cart.go:49:3"), and those
// numbers shift with every push.
var position = regexp.MustCompile(`(?i)(\blines?:? #?)\d+(?:\s?(?:[-–,]|to|,? ?and)\s?\d+)*|(\.[a-z]\w{0,9}:)\d+(?:[:-]\d+)*`)

// WithoutPositions drops the line and column numbers that text cites.
func WithoutPositions(text string) string {
	if !mayCitePosition(text) {
		return text
	}
	return position.ReplaceAllString(text, "$1$2")
}

// mayCitePosition is a quick test that saves running the regular expression on
// most texts. It looks for a digit after a colon or after the word "line".
func mayCitePosition(text string) bool {
	digit := func(i int) bool { return '0' <= text[i] && text[i] <= '9' }
	for i := 1; i < len(text); i++ {
		if !digit(i) || digit(i-1) {
			continue
		}
		if text[i-1] == ':' || strings.Contains(strings.ToLower(text[max(0, i-len("lines: #")):i]), "line") {
			return true
		}
	}
	return false
}

// Sum hashes the words of each part, so that spacing makes no difference.
// It is never 0.
func Sum(parts ...string) uint64 {
	h := fnv.New64a()
	for _, part := range parts {
		for word := range strings.FieldsSeq(part) {
			_, _ = io.WriteString(h, word)
			_, _ = h.Write([]byte{' '})
		}
		_, _ = h.Write([]byte{0})
	}
	return h.Sum64() | 1
}
