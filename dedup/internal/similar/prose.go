package similar

import (
	"cmp"
	"html"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/reviewpost/reviewpost/dedup/internal/texthash"
	"github.com/reviewpost/reviewpost/internal/markdown"
)

var (
	// badges is a line of labels, such as "**High** · security" or "_Bug_ | _Major_".
	badges = regexp.MustCompile(`(?i)^(?:\*\*[^*]{1,30}\*\*(?: · .*)|_[^_]{1,40}_(?: \| _[^_]{1,40}_)*|\*\*(?:critical|high|medium|low|blocker|question|praise)\*\*)$`)

	// markup is what a reader of the rendered comment would not take for words.
	markup = regexp.MustCompile(`!\[[^\]]*\]\([^)]*\)|\]\([^)]*\)|</?(?:a|b|i|p|br|em|img|sub|sup|code|strong|details|picture|source)(?: [^<>]*)?/?>|<summary>.*</summary>`)

	escape = regexp.MustCompile(`\\([[:punct:]])`)
)

// prose splits a comment into what it says about the problem and the code that
// it shows. Badges, hidden text, folded sections and fixes are neither: they
// make comments by one reviewer look alike. Folded text counts only when there
// is no other.
func prose(body string) (text, code string) {
	var open, folded, shown strings.Builder
	var fence string
	var depth int
	var hidden, suggestion bool
	for line := range strings.Lines(strings.Map(visible, body)) {
		line = strings.TrimSpace(line)
		if fence != "" {
			if markdown.ClosesFence(line, fence) {
				fence = ""
			} else if !suggestion && depth == 0 {
				shown.WriteString(line + "\n")
			}
			continue
		}
		if opening, info := markdown.OpeningFence(line); opening != "" {
			fence, suggestion = opening, strings.HasPrefix(info, "suggestion")
			continue
		}
		line, hidden = withoutComments(line, hidden)
		if open.Len() > 0 && startsAdvice(line) {
			break
		}
		if strings.HasPrefix(line, "<details") {
			depth++
		}
		switch {
		case line == "", open.Len() == 0 && badges.MatchString(line):
		case depth > 0:
			folded.WriteString(plain(line) + "\n")
		default:
			open.WriteString(plain(line) + "\n")
		}
		if strings.HasSuffix(line, "</details>") {
			depth = max(depth-1, 0)
		}
	}
	return cmp.Or(open.String(), folded.String()), shown.String()
}

// startsAdvice reports whether line opens the impact or the advice of a comment
// in the default layout. Comments that are already posted are compared without them.
func startsAdvice(line string) bool {
	return strings.HasPrefix(line, "**Why it matters:**") || strings.HasPrefix(line, "**Fix:**")
}

// visible drops zero-width characters, which defusing puts inside words.
func visible(r rune) rune {
	if r > unicode.MaxASCII && unicode.Is(unicode.Cf, r) {
		return -1
	}
	return r
}

// withoutComments drops an HTML comment that starts the line or, with hidden,
// began on an earlier one. It reports whether the comment goes on.
func withoutComments(line string, hidden bool) (string, bool) {
	if !hidden && !strings.HasPrefix(line, "<!--") {
		return line, false
	}
	_, rest, closed := strings.Cut(line, "-->")
	return strings.TrimSpace(rest), !closed
}

// plain returns the text that a line of Markdown displays, without cited positions.
func plain(line string) string {
	if strings.ContainsAny(line, "<]") {
		line = markup.ReplaceAllString(line, " ")
	}
	if strings.Contains(line, `\`) {
		line = escape.ReplaceAllString(line, "$1")
	}
	return texthash.WithoutPositions(norm.NFKC.String(html.UnescapeString(line)))
}
