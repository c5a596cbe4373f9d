package markdown

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
)

// maxNesting bounds the nesting of elements. Deeper ones are shown as text.
const maxNesting = 4

// A fold is a <details> element that is meant as one.
type fold struct {
	opener int // an index of the tags, as are head and closer
	head   int // the end of its summary, or else the opener
	closer int // 0 if it has none
	depth  int // how many folds are around it
}

// findFolds returns the folds in the order of their openers. Each ends in the
// quote or list item in which it starts, so none can close one around the text.
func findFolds(text string, tags []tag) []fold {
	var folds []fold
	open := map[ast.Node][]int{}
	for i, t := range tags {
		if t.element != details {
			continue
		}
		stack := open[t.block.parent]
		if !t.closing {
			head := summaryEnd(text, tags, i)
			isTalk := head == i && (!t.startsLine || in(byteAt(text, t.end), blanks+".,:") && !t.endsLine(text))
			if !isTalk {
				open[t.block.parent], folds = append(stack, len(folds)), append(folds, fold{opener: i, head: head, depth: len(stack)})
			}
		} else if len(stack) > 0 {
			f := &folds[stack[len(stack)-1]]
			if t.startsLine || !in(text[t.start-1], blanks) || tags[f.head].block == t.block {
				open[t.block.parent], f.closer = stack[:len(stack)-1], i
			}
		}
	}
	return folds
}

// summaryEnd returns the index of the tag that ends the summary of the <details>
// at index i, or i if it has none.
func summaryEnd(text string, tags []tag, i int) int {
	const maxSummary = 1000
	opener := tags[i]
	if i+1 == len(tags) || tags[i+1].element != summary || tags[i+1].closing ||
		strings.Trim(text[opener.end:tags[i+1].start], spaces+">") != "" {
		return i
	}
	for j := i + 2; j < len(tags) && tags[j].start-opener.end < maxSummary; j++ {
		if t := tags[j]; t.element == details || t.element == summary {
			words := text[opener.end:t.start]
			if t.element == summary && t.closing && t.block.parent == opener.block.parent &&
				(t.block == opener.block || !strings.Contains(words, "```") && !strings.Contains(words, "~~~")) {
				return j
			}
			break
		}
	}
	return i
}

var (
	// styling matches the tags that stand in for Markdown in a summary.
	styling = regexp.MustCompile(`(?i)<(?:b|strong|i|em|code|kbd|sub|sup|h[1-6])>([^<]+)</(?:b|strong|i|em|code|kbd|sub|sup|h[1-6])>`)

	// A forge reads no Markdown in a summary, so nothing there is safe for being
	// code, escaped or part of a link.
	rawEscaper = strings.NewReplacer("<", "&lt;", "`", "&grave;", `\`, "&bsol;", gap+"://", gap+"://", "://", gap+"://", "](", "]"+gap+"(")
)

// summaryText returns what stands between a summary's tags, on one line.
func summaryText(between string) string {
	var words []string
	for line := range strings.Lines(between) {
		if words != nil {
			line = strings.TrimLeft(line, blanks+">")
		}
		words = append(words, strings.TrimSpace(line))
	}
	text := strings.TrimSpace(strings.Join(words, " "))
	for range 2 {
		text = styling.ReplaceAllString(text, "$1")
	}
	return text
}

// paragraphBreak returns what starts a new paragraph beside b.
func paragraphBreak(text string, b *block) string {
	margin := b.margin(text)
	return "\n" + strings.TrimRight(margin, blanks) + "\n" + margin
}

// setApart puts line in the place of the tags from first to last, as a block of
// its own with a blank line after it. A forge reads no Markdown up to that line.
func setApart(e *editor, first, last tag, line string) {
	text, b := e.text, last.block
	if first.start > e.done && first.start != first.block.contentStart(text) {
		line = paragraphBreak(text, first.block) + line
	}
	end := last.end + run(text[last.end:], blanks)
	switch below := min(end+1, len(text)); {
	case !last.endsLine(text):
		line += paragraphBreak(text, b)
	case last.nextLine != 0:
		line, end = line+paragraphBreak(text, b), last.nextLine
	default:
		blank := strings.TrimRight(b.margin(text), blanks)
		if next := strings.TrimRight(text[below:lineEnd(text, below)], blanks); next != "" && next != blank {
			line += "\n" + blank
		}
	}
	e.replace(first.start, end, line)
}
