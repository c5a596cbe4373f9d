package tree

import (
	"slices"
	"strconv"
	"strings"
)

// RefuseLookalikes reports each unknown key that is one typing slip away from a
// key that o lacks, or is among that key's stand-ins, which are given as [Fold]
// returns them. Call it after every key has been read.
func (o *Object) RefuseLookalikes(standIns map[string][]string) {
	var folded []string
	for key, v := range o.Unused() {
		for _, name := range o.absent[len(folded):] {
			folded = append(folded, Fold(name))
		}
		typed := Fold(key)
		var meant []string
		for i, name := range o.absent {
			if oneSlipApart(typed, folded[i]) || slices.Contains(standIns[name], typed) {
				meant = append(meant, strconv.Quote(name))
			}
		}
		if len(meant) > 0 {
			v.Fail("unknown key; did you mean " + strings.Join(meant, " and ") + "?")
		}
	}
}

// Fold drops letter case and separators.
func Fold(key string) string {
	return strings.Map(func(r rune) rune {
		if r < 0x80 && isSeparator(byte(r)) {
			return -1
		}
		return r
	}, strings.ToLower(key))
}

// oneSlipApart reports whether typed is name with one letter added, missing or
// changed, or two swapped. Short names have too many innocent neighbours, such as
// "link" beside "line", for a changed letter to count.
func oneSlipApart(typed, name string) bool {
	length := len(name)
	for typed != "" && name != "" && typed[0] == name[0] {
		typed, name = typed[1:], name[1:]
	}
	for typed != "" && name != "" && typed[len(typed)-1] == name[len(name)-1] {
		typed, name = typed[:len(typed)-1], name[:len(name)-1]
	}
	switch {
	case length < 4:
		return false
	case len(typed) == 2 && len(name) == 2:
		return typed[0] == name[1] && typed[1] == name[0]
	case len(typed) == 1 && len(name) == 1:
		return length > 5
	}
	return len(typed)+len(name) == 1
}
