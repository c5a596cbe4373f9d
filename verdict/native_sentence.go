package verdict

import (
	"strings"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
)

var (
	// rankTag matches the start of "[HIGH] text", "**nit:** text" and the like.
	rankTag = lazyregexp.New(`^[^\pL\d]*([\pL\d -]{2,12}?)\**(?:\]|\)|:| [-–—])[*:]* +`)

	leadingLines = lazyregexp.New(`^(?i:lines? |L)` + rangePattern + `(?::| [-–—]) +`)

	citedPlace = lazyregexp.New("`?([\\w./-]+\\.[A-Za-z]\\w*)`?(?::|#|,? \\(?(?:at )?(?i:lines?) )" + rangePattern + "\\)?`?(?::| [-–—])? *")
)

// sentenceFinding reads a finding that is one string. It may start with a severity,
// and is placed if it cites one place, or starts with lines of the file at path.
func sentenceFinding(text, path string) Finding {
	f := Finding{Body: text}
	if severity := taggedSeverity(text); severity != "" {
		f = Finding{Severity: severity, Body: text[len(rankTag.FindString(text)):]}
	}
	if m := leadingLines.FindStringSubmatch(f.Body); m != nil && path != "" && !blank(f.Body[len(m[0]):]) {
		return placedFinding(rangeOf(path, m[1], m[2]), f.Body[len(m[0]):]).within(f)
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

// taggedSeverity returns the severity that text starts with, if it has more to say.
func taggedSeverity(text string) Severity {
	const longestTag = 40
	if m := rankTag.FindStringSubmatch(text[:min(len(text), longestTag)]); m != nil && !blank(text[len(m[0]):]) {
		return severityWords[rankWord(m[1])]
	}
	return ""
}

func placedFinding(p place, body string) Finding {
	f := Finding{Path: p.path, Body: body}
	f.setLines(min(p.first, p.last), max(p.first, p.last))
	return f
}
