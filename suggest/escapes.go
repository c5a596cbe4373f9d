package suggest

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/internal/snippet"
)

// withoutEscapes reads text that was escaped for JSON once too often, and so has
// `\n` where its lines should end.
func (s scene) withoutEscapes(r rewrite) (rewrite, error) {
	if !slices.ContainsFunc(r.to, func(line string) bool { return strings.Contains(line, `\`) }) {
		return r, nil
	}
	if len(r.to) > 1 {
		if s.kind == program && !opensLongString(s.nearby(r)) && !opensLongString(r.to) && slices.ContainsFunc(r.to, func(line string) bool {
			return !slices.Contains(r.from, line) && s.countEscapes(r, line).breaks > 0
		}) {
			return r, Markup
		}
		return r, nil
	}

	text, old := r.to[0], strings.Join(r.from, "\n")
	quotes := strings.Count(text, `"`)
	allQuotesEscaped := quotes > 0 && quotes == strings.Count(text, `\"`) && !strings.Contains(old, `\"`)
	masked, _ := s.mask(text)
	found := s.countEscapes(r, text)
	switch {
	case slices.ContainsFunc(r.from, func(line string) bool { return s.countEscapes(r, line).breaks > 0 }):
		return r, nil
	case allQuotesEscaped && (found.breaks > 0 || s.kind == program && strings.Contains(masked, `\"`)), isEscapedFence(text):
		var decoded string
		if json.Unmarshal([]byte(`"`+strings.ReplaceAll(text, "\t", `\t`)+`"`), &decoded) != nil {
			return r, Markup
		}
		r.to = splitText(decoded)
		return r, nil
	case found.breaks == 0 && (s.kind != program || !strings.HasPrefix(masked, `\t`)):
		if found.doubtful > 0 && !strings.Contains(old, `\n`) {
			return r, Markup
		}
		return r, nil
	case found.doubtful > 0 || strings.Contains(text, `\\`):
		return r, Markup
	}
	r.to = found.lines
	for i, line := range r.to {
		rest := line
		for strings.HasPrefix(rest, `\t`) {
			rest = rest[2:]
		}
		r.to[i] = strings.Repeat("\t", (len(line)-len(rest))/2) + rest
		masked, _ := s.mask(r.to[i])
		if at := strings.Index(r.to[i], `\t`); at >= 0 && masked[at] != inString {
			return r, Markup
		}
	}
	return r, nil
}

func isEscapedFence(text string) bool {
	_, _, ok := snippet.Unfence(strings.Split(text, `\n`))
	return ok
}

// escapes sorts the `\n` of one line. Those that are plainly code are not counted.
type escapes struct {
	breaks, doubtful int

	// lines is the line, cut at the breaks.
	lines []string
}

// continuedLine matches a backslash that ends a line, then the escaped break and an indentation.
var continuedLine = regexp.MustCompile(`^.?\\\\n(?:  |\t|\\t)`)

// maxEscapes bounds the work on one line, whose rest is masked again after each break.
const maxEscapes = 200

func (s scene) countEscapes(r rewrite, text string) escapes {
	var found escapes
	if !strings.Contains(text, `\n`) {
		return escapes{lines: []string{text}}
	}
	masked, _ := s.mask(text)
	isOld := func(line string) bool {
		line = strings.ReplaceAll(line, `\t`, "")
		return len(words(line)) > 0 && slices.ContainsFunc(r.from[:min(len(r.from), maxEscapes)], func(old string) bool { return sameCode(old, line) })
	}
	isText := s.isText() || s.mayBeInDocstring(r)
	for at, seen := 0, 0; at < len(text)-1; at++ {
		if text[at] != '\\' {
			continue
		}
		if at++; text[at] != 'n' {
			if continuedLine.MatchString(text[max(0, at-2):min(len(text), at+4)]) && masked[at] != inString {
				found.doubtful++
			}
			continue
		}
		if seen++; seen > maxEscapes {
			found.doubtful++
			break
		}
		before, after := text[:at-1], text[at+1:]
		next, _, _ := strings.Cut(after, `\n`)
		indented := strings.HasPrefix(after, "  ") || strings.HasPrefix(after, "\t") || strings.HasPrefix(after, `\t`)
		besideOld := isOld(before) || isOld(next)
		isBreak := false
		switch {
		case masked[at] == inString && !isText:
			if besideOld || indented && (found.breaks > 0 || len(r.from) > 1 && opensLongString(r.from) || strings.Contains(before, `"""`)) {
				found.doubtful++
			}
		case isText:
			isBreak = besideOld || before == "" && found.breaks > 0
			// It may be talked about, or start a name in a Windows path.
			word := before[strings.LastIndexByte(before, ' ')+1:]
			inPath := isWord(after) && after[0] >= 'a' && strings.ContainsAny(word, `:\`)
			if !isBreak && masked[at] != inString && word != "" && !strings.HasSuffix(word, "`") && (!inPath || len(r.from) > 1) {
				found.doubtful++
			}
		case masked[at] == inComment:
			isBreak = indented || besideOld || s.startsComment(after, len(indentOf(after))) || strings.HasPrefix(after, " *")
			if !isBreak && (len(r.from) > 1 || !strings.HasSuffix(before, " ") && strings.IndexAny(after, "\"'` ") != 0) {
				found.doubtful++
			}
		case indented || besideOld:
			isBreak = true
		case s.kind == program:
			// It may be in a string that began on another line, or part of a name in PHP.
			inName := s.semicolons && isWord(after) && before != "" && isWord(before[len(before)-1:])
			isBreak = !strings.HasSuffix(before, " ") && !inName
			if !isBreak {
				found.doubtful++
			}
		case len(r.from) > 1 || found.breaks > 0 || likeness(firstCode(r.from), before) >= alike && strings.ContainsAny(next, ":= "):
			found.doubtful++
		}
		if isBreak {
			found.breaks, found.lines = found.breaks+1, append(found.lines, strings.TrimSuffix(before, `\r`))
			text, at = after, -1
			masked, _ = s.mask(text)
		}
	}
	if text != "" {
		found.lines = append(found.lines, text)
	}
	return found
}
