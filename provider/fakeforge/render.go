package fakeforge

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/reviewpost/reviewpost/internal/terminal"
	"github.com/reviewpost/reviewpost/provider"
)

// contextLines is how much code is shown on each side of a thread's lines.
const contextLines = 2

var verbs = map[provider.Event]string{
	provider.EventApprove:        "approved",
	provider.EventRequestChanges: "requested changes",
	provider.EventComment:        "reviewed",
}

// String renders the published conversation as plain text: the statuses, reviews
// and votes, then each thread under the code that it sits on. What a browser would
// hide, such as a marker, is left out, and so are a terminal's control codes.
func (p *PR) String() string {
	var b strings.Builder
	info := p.Info()
	fmt.Fprintf(&b, "%v: %s (%s, at %.7s)\n", info.Ref, info.Title, info.State, info.Head)
	for _, s := range Newest(p.Statuses(info.Head)) {
		writeLine(&b, fmt.Sprintf("status %s (%s) %s", s.Name, s.State, s.Description))
	}
	for _, r := range p.Reviews() {
		heading := r.Author.Login + " " + verbs[r.Event]
		if r.Dismissed {
			heading += " (dismissed)"
		}
		b.WriteString("\n")
		writeMessage(&b, heading, r.Body)
	}
	for _, v := range p.Votes() {
		if v.ReviewID == 0 {
			fmt.Fprintf(&b, "\n%s %s\n", v.Account.Login, verbs[v.Event])
		}
	}
	for _, t := range p.Threads() {
		p.writeThread(&b, t)
	}
	return terminal.Printable(b.String())
}

func (p *PR) writeThread(b *strings.Builder, t Thread) {
	at, current := p.Track(t.Position)
	fmt.Fprintf(b, "\n--- %v", at)
	if !current {
		b.WriteString(" (outdated)")
	}
	if t.Resolved {
		b.WriteString(" (resolved)")
	}
	b.WriteString("\n")
	if at.Line > 0 {
		p.writeCode(b, at)
	} else if at.OnOldSide() && t.Code != "" {
		writeLine(b, fmt.Sprintf("- %4d | %s", at.OldLine, t.Code))
	}
	for _, c := range t.Comments {
		heading := c.Author.Login
		if len(c.Likes) > 0 {
			heading += fmt.Sprintf(" (+%d)", len(c.Likes))
		}
		if len(c.Dislikes) > 0 {
			heading += fmt.Sprintf(" (-%d)", len(c.Dislikes))
		}
		if c.Minimized {
			heading += " (hidden)"
		}
		writeMessage(b, heading, c.Body)
	}
}

func (p *PR) writeCode(b *strings.Builder, at Position) {
	defer p.lock()()
	for n := max(1, at.StartLine-contextLines); n <= at.Line+contextLines; n++ {
		code, ok := p.repo.line(at.Commit, at.Path, n)
		if !ok && n >= at.StartLine {
			return
		}
		if !ok {
			continue
		}
		mark := ' '
		if at.StartLine <= n && n <= at.Line {
			mark = '>'
		}
		writeLine(b, fmt.Sprintf("%c %4d | %s", mark, n, code))
	}
}

func writeMessage(b *strings.Builder, heading, body string) {
	if body = visible(body); body != "" {
		heading += ":"
	}
	writeLine(b, heading)
	for line := range strings.Lines(body) {
		writeLine(b, "    "+line)
	}
}

func writeLine(b *strings.Builder, line string) {
	b.WriteString(strings.TrimRight(line, " \t\n") + "\n")
}

var hiddenLine = regexp.MustCompile(`^(<!--.*-->|\[[^\]]+\]: +\S+( +[("'].*[)"'])?)\s*$`)

// visible drops the lines, outside code, that are an HTML comment or a link
// definition.
func visible(body string) string {
	body = strings.ReplaceAll(body, "\r\n", "\n")
	inCode := map[int]bool{}
	for node := range blocks(parseMarkdown([]byte(body))) {
		if node.Kind() == ast.KindFencedCodeBlock {
			for i := range node.Lines().Len() {
				inCode[node.Lines().At(i).Start] = true
			}
		}
	}
	var b strings.Builder
	offset := 0
	for line := range strings.Lines(body) {
		if inCode[offset] || !hiddenLine.MatchString(line) {
			b.WriteString(line)
		}
		offset += len(line)
	}
	return strings.Trim(b.String(), "\n")
}
