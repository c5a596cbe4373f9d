package verdict

import (
	"strings"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
)

var (
	// rankTag matches the start of "[HIGH] text", "**nit:** text" and the like.
	rankTag = lazyregexp.New(`^[^\pL\d]*([\pL\d -]{2,12}?)\**(?:\]|\)|:| [-–—])[*:]* +`)

	citedPlace = lazyregexp.New("`?([\\w./-]+\\.[A-Za-z]\\w*)`?(?::|#|,? \\(?(?:at )?(?i:lines?) )" + rangePattern + "\\)?`?(?::| [-–—])? *")
)

// sentenceFinding reads a finding that is one string. It may start with a severity,
// and is placed if it cites one place.
func sentenceFinding(text string) Finding {
	f := Finding{Body: text}
	if m := rankTag.FindStringSubmatch(text); m != nil && severityWords[rankWord(m[1])] != "" && !blank(text[len(m[0]):]) {
		f = Finding{Severity: severityWords[rankWord(m[1])], Body: text[len(m[0]):]}
	}
	cited := citedPlace.FindAllStringSubmatch(f.Body, 2)
	if cited == nil {
		return f
	}
	m := cited[0]
	switch rest, leads := strings.CutPrefix(f.Body, m[0]); {
	case leads && !blank(rest):
		f.Body = rest
	case len(cited) > 1, strings.Contains(f.Body, "://"): // A host and its port look like a place.
		return f
	}
	return placedFinding(rangeOf(m[1], m[2], m[3]), f.Body).within(f)
}

func placedFinding(p place, body string) Finding {
	f := Finding{Path: p.path, Body: body}
	f.setLines(min(p.first, p.last), max(p.first, p.last))
	return f
}
