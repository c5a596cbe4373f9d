package anchor

import (
	"bytes"
	"strconv"
	"strings"
)

// gitName returns the name of a file that kept it. A header's two labels differ
// only in their prefixes, so the name is what they end with in common.
func gitName(header []byte) string {
	labels := strings.TrimSuffix(string(firstLine(header)[len(gitMark):]), "\n")

	// Names can hold spaces. The one between the labels is in the middle when
	// the prefixes are of one length, and else follows the first base name.
	base := labels[strings.LastIndexByte(labels, '/')+1:]
	for _, at := range [...]int{len(labels) / 2, strings.Index(labels, base+" ") + len(base)} {
		if at > 0 && at < len(labels) && labels[at] == ' ' {
			if name := sharedPath(unquote(labels[:at]), unquote(labels[at+1:])); name != "" {
				return name
			}
		}
	}

	// git diff --no-index compares files of any two names.
	if _, to, ok := bytes.Cut(header, []byte("\n+++ ")); ok {
		return strings.TrimPrefix(parseLabel(string(firstLine(to))).name, "b/")
	}
	_, name, _ := strings.Cut(labels, " b/")
	return name
}

// sharedPath returns the whole path elements that end both a and b.
func sharedPath(a, b string) string {
	n := 0
	for n < len(a) && n < len(b) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	shared := b[len(b)-n:]
	startsElement := func(s string) bool { return n == len(s) || s[len(s)-1-n] == '/' }
	if !startsElement(a) || !startsElement(b) {
		_, shared, _ = strings.Cut(shared, "/")
	}
	return shared
}

func unquote(name string) string {
	if strings.HasPrefix(name, `"`) {
		if unquoted, err := strconv.Unquote(name); err == nil {
			return unquoted
		}
	}
	return name
}

// A label is what follows "---" or "+++".
type label struct {
	name string

	// epoch is set for the time that diff -N gives to a missing file.
	epoch bool
}

func parseLabel(text string) label {
	name, stamp, _ := strings.Cut(strings.TrimSuffix(text, "\n"), "\t")
	return label{unquote(name), strings.HasPrefix(stamp, "1970-01-01 ") || strings.HasPrefix(stamp, "1969-12-31 ")}
}

func plainLabels(s section) (from, to label) {
	var a, b string
	if hasPrefix(s.text, binaryMark) {
		line := strings.TrimSpace(string(firstLine(s.text)))
		a, b, _ = strings.Cut(strings.TrimSuffix(strings.TrimPrefix(line, binaryMark), " differ"), " and ")
	} else {
		a, b, _ = strings.Cut(strings.TrimPrefix(string(s.header()), "--- "), "\n+++ ")
	}
	return parseLabel(a), parseLabel(b)
}

// roots are the two folders that a plain diff compares, each with its slash.
type roots struct{ from, to string }

// plainRoots takes the roots from the first file that is on both sides.
func plainRoots(sections []section) roots {
	for _, s := range sections {
		if hasPrefix(s.text, gitMark) {
			continue
		}
		from, to := plainLabels(s)
		if name := underRoots(from.name, to.name); name != "" {
			return roots{strings.TrimSuffix(from.name, name), strings.TrimSuffix(to.name, name)}
		}
	}
	return roots{"a/", "b/"}
}

// underRoots returns the path that from and to have under two folders of the
// same depth. Other labels, such as /tmp/f and src/pkg/f, share one by chance.
func underRoots(from, to string) string {
	depth := func(name string) int { return strings.Count(strings.TrimPrefix(name, "/"), "/") }
	if depth(from) != depth(to) {
		return ""
	}
	return sharedPath(from, to)
}

func (r roots) name(from, to string) string {
	shared := underRoots(from, to)
	switch {
	case to == devNull:
		to = strings.TrimPrefix(from, r.from)
	case from == devNull:
		to = strings.TrimPrefix(to, r.to)
	case shared != "":
		to = shared
	case strings.HasPrefix(to, from): // file and file.new
		to = from
	}
	return strings.TrimPrefix(to, "./")
}
