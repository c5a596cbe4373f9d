package suggest

import (
	"regexp"
	"slices"
	"strings"
)

const (
	dots    = `(?:\.{3,}|…)`
	comment = `(?:^|[\s{])(?://+|#+|/\*+|<!--|--|;+|%+)\s*`
)

// elision matches the ways in which a model says that it left code out.
var elision = regexp.MustCompile(`(?i)` + strings.Join([]string{
	`^[\[(<]?` + dots + `[\])>]?[,;]?$`,
	`^` + dots + `\s+\(?(?:the )?(?:rest|existing|remaining|other|more|same|unchanged)\b`,
	`\{\s*` + dots + `\s*\}`,
	comment + `[\[(]?` + dots,
	comment + `(?:existing|remaining|other|more|previous|original|same|rest)\b.*` + dots,
	comment + `[\[(]?(?:the )?(?:rest|remainder) of (?:the |your )?(?:code|function|method|file|class|body|implementation|logic)\b`,
	comment + `[\[(]?(?:keep |your )?(?:existing|remaining|previous|original|unchanged) (?:code|logic|implementation|imports|fields|methods)(?: here| goes here)?\W*$`,
	comment + `.*\b(?:for brevity|(?:code|rest|lines|else) (?:(?:is|are|remains?|stays?) )?(?:unchanged|omitted|the same))\W*$`,
	comment + `[\[(]?(?:unchanged|(?:same )?as (?:before|above)|snip)\W*$`,
}, "|"))

// Every match of elision holds one of these, which are much quicker to rule out.
var elisionHints = []string{
	"...", "…", "rest", "remain", "existing", "previous", "original", "unchanged", "omitted", "brevity", "same", "as before", "as above", "snip",
}

func isElision(line string) bool {
	lower := strings.ToLower(line)
	return slices.ContainsFunc(elisionHints, func(hint string) bool { return strings.Contains(lower, hint) }) && elision.MatchString(line)
}

func addsElision(r rewrite) bool {
	kept := make(map[string]bool, len(r.from))
	for _, line := range r.from {
		kept[strings.TrimSpace(line)] = true
	}
	for _, line := range r.to {
		line = strings.TrimSpace(line)
		if !kept[line] && isElision(line) {
			return true
		}
	}
	return false
}
