package fmtdiff

import (
	"slices"
	"strconv"
	"strings"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
)

var (
	// stamp is the time or the remark that follows a name.
	stamp = lazyregexp.New(`\t.*|\s+\d{4}-\d\d-\d\d[ T]\d\d:.*|\s+\((original|reformatted|formatted|(before|after) formatting)\)$`)

	// pipe matches the names under which diff sees a formatter's output.
	pipe = lazyregexp.New(`^(-|/dev/(stdin|fd/\d+)|/proc/self/fd/\d+|<?(?i:stdin|stdout)>?)$`)

	// sides are the folders that tools put before the old and the new name.
	sides = []string{"a b", "i w", "c w", "c i", "old new", "original fixed", "original formatted", "original reformatted", "orig new", "original new", "before after"}
)

// pathOf returns the file that a diff's two headers name. It returns "" for a file
// that is created or deleted, which is no formatter's work, and for headers with no name.
func pathOf(oldHeader, newHeader string) string {
	before, after := strings.TrimSuffix(nameOf(oldHeader), ":before"), strings.TrimSuffix(nameOf(newHeader), ":after")
	oldSide, oldRest, _ := strings.Cut(before, "/")
	newSide, newRest, _ := strings.Cut(after, "/")
	switch {
	case before == "/dev/null" || after == "/dev/null", slices.Contains(sides, strings.ToLower(before+" "+after)), pipe.MatchString(before) && pipe.MatchString(after):
		return ""
	case oldRest == newRest && slices.Contains(sides, oldSide+" "+newSide):
		return oldRest
	case pipe.MatchString(before), strings.HasPrefix(before, after): // As main.go.orig is beside main.go.
		if !pipe.MatchString(after) {
			return after
		}
	}
	return before
}

func nameOf(header string) string {
	name := stamp.ReplaceAllString(header, "")
	if unquoted, err := strconv.Unquote(name); err == nil { // Git quotes unusual names.
		return unquoted
	}
	return name
}
