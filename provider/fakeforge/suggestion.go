package fakeforge

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// An ApplyFunc returns file with the suggestion in t's first comment applied, as
// one forge does it. The thread's position has been tracked to that file.
type ApplyFunc func(file string, t Thread) (string, error)

// ApplySuggestion commits the suggestion in a thread's first comment, as the
// forge's button does, and returns the new head. The thread stays open.
func (p *PR) ApplySuggestion(threadID int64) (string, error) {
	t, _ := p.Store().Thread(threadID)
	t = t.published()
	at, current := p.Track(t.Position)
	switch {
	case p.forge.apply == nil:
		return "", errors.New("fakeforge: this forge does not apply suggestions")
	case len(t.Comments) == 0:
		return "", fmt.Errorf("fakeforge: no thread %d", threadID)
	case t.Line == 0:
		return "", fmt.Errorf("fakeforge: thread %d is not on a line", threadID)
	case !current:
		return "", fmt.Errorf("fakeforge: thread %d is outdated", threadID)
	}
	t.Position = at
	file, err := p.repo.ReadFile(at.Commit, at.Path)
	if err != nil {
		return "", fmt.Errorf("fakeforge: thread %d: %w", threadID, err)
	}
	fixed, err := p.forge.apply(string(file), t)
	if err != nil {
		return "", fmt.Errorf("fakeforge: thread %d: %w", threadID, err)
	}

	defer p.lock()()
	switch {
	case p.head().partial:
		return "", errors.New("fakeforge: a pull request made from a diff takes no commits")
	case p.info.Head != at.Commit:
		return "", fmt.Errorf("fakeforge: thread %d: the head moved meanwhile", threadID)
	}
	return p.push(Edit{Write: Files{at.Path: fixed}, Message: "Apply a suggestion"}), nil
}

// A Suggestion is a fenced block labelled "suggestion".
type Suggestion struct {
	// Options is what follows a colon in the label, such as GitLab's "-1+0".
	Options string

	// Text is the content, each line ending in "\n". It is empty for no lines.
	Text string
}

// FindSuggestion returns the first suggestion that a Markdown renderer would
// see in body, or an error if there is none.
func FindSuggestion(body string) (Suggestion, error) {
	source := []byte(strings.ReplaceAll(body, "\r\n", "\n"))
	for node := range blocks(parseMarkdown(source)) {
		fence, ok := node.(*ast.FencedCodeBlock)
		if !ok {
			continue
		}
		if label, options, _ := strings.Cut(string(fence.Language(source)), ":"); label == "suggestion" {
			return Suggestion{Options: options, Text: string(fence.Lines().Value(source))}, nil
		}
	}
	return Suggestion{}, errors.New("the comment holds no suggestion")
}

// ApplyWholeLines is GitHub's [ApplyFunc]: the suggestion replaces every line
// that the thread covers.
func ApplyWholeLines(file string, t Thread) (string, error) {
	s, err := FindSuggestion(t.Comments[0].Body)
	if err != nil {
		return "", err
	}
	return ReplaceLines(file, t.StartLine, t.Line, s.Text)
}

// ReplaceLines puts a [Suggestion.Text] in place of lines start to end of file.
// The new lines end as the file's lines do there, and the last of them as the
// last one replaced did. A file with no final newline gains none.
func ReplaceLines(file string, start, end int, replacement string) (string, error) {
	lines := slices.Collect(strings.Lines(file))
	if start < 1 || start > end || end > len(lines) {
		return "", fmt.Errorf("lines %d to %d are not in a file of %d", start, end, len(lines))
	}
	before, after := strings.Join(lines[:start-1], ""), strings.Join(lines[end:], "")
	if replacement == "" {
		if after == "" && !strings.HasSuffix(file, "\n") {
			before = trimEnding(before)
		}
		return before + after, nil
	}
	replacement = strings.TrimSuffix(replacement, "\n")
	if strings.HasSuffix(lines[start-1], "\r\n") || !strings.HasSuffix(lines[start-1], "\n") && strings.HasSuffix(before, "\r\n") {
		replacement = strings.ReplaceAll(replacement, "\n", "\r\n")
	}
	last := lines[end-1]
	return before + replacement + last[len(trimEnding(last)):] + after, nil
}

func parseMarkdown(source []byte) ast.Node {
	return goldmark.DefaultParser().Parse(text.NewReader(source))
}

// blocks yields the blocks under root, nested ones too, in reading order.
func blocks(root ast.Node) iter.Seq[ast.Node] {
	return func(yield func(ast.Node) bool) {
		_ = ast.Walk(root, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
			if entering && n.Type() == ast.TypeBlock && !yield(n) {
				return ast.WalkStop, nil
			}
			return ast.WalkContinue, nil
		})
	}
}
