package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"unicode"

	"github.com/reviewpost/reviewpost/verdict"
)

var errQuit = errors.New("quit")

// A terminal is the person's end of the conversation.
type terminal struct {
	in  *bufio.Reader
	out io.Writer

	// editor is a command and its arguments, or empty.
	editor []string
}

// triage is a [review.Triage]. It shows an edited finding again, to accept or reject.
func (t *terminal) triage(ctx context.Context, f *verdict.Finding) (bool, error) {
	for {
		t.show(f)
		answer, err := t.ask("Post this finding?", "accept", "reject", "edit")
		if answer != "edit" {
			return answer == "accept", err
		}
		body, err := t.edit(ctx, f.Body)
		switch {
		case errors.Is(err, errQuit):
			return false, err
		case err != nil:
			fmt.Fprintln(t.out, "The text is unchanged:", err)
		default:
			f.Body = cmp.Or(strings.TrimSpace(body), f.Body)
		}
	}
}

func (t *terminal) show(f *verdict.Finding) {
	place := cmp.Or(f.Path, "the whole change")
	if f.Line > 0 {
		place += fmt.Sprintf(":%d", f.Line)
	}
	parts := []string{fmt.Sprintf("%s (%s %s)", place, f.Severity, f.Kind), f.Title, f.Body, f.Impact, f.Advice}
	if f.Replacement != nil {
		parts = append(parts, "Fix:", cmp.Or(*f.Replacement, "(delete the lines)"))
	}
	text := strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), "\n")

	// A finding is untrusted, and an escape code in it could redraw the screen.
	fmt.Fprintf(t.out, "\n%s\n", strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) || r == '\n' || r == '\t' {
			return r
		}
		return unicode.ReplacementChar
	}, text))
}

func (t *terminal) edit(ctx context.Context, text string) (string, error) {
	if len(t.editor) == 0 {
		return t.readLine("New text (empty keeps the old): ")
	}
	file, err := os.CreateTemp("", "finding-*.md")
	if err != nil {
		return "", err
	}
	defer os.Remove(file.Name())
	_, err = fmt.Fprintln(file, text)
	if err := errors.Join(err, file.Close()); err != nil {
		return "", err
	}

	cmd := exec.CommandContext(ctx, t.editor[0], slices.Concat(t.editor[1:], []string{file.Name()})...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		return "", fmt.Errorf("the editor failed: %w", err)
	}
	edited, err := os.ReadFile(file.Name())
	return string(edited), err
}

func (t *terminal) confirm(question string) (bool, error) {
	answer, err := t.ask(question, "yes", "no")
	return answer == "yes", err
}

// ask repeats a question until it gets one of the choices, or the start of one.
// There is no default, so a stray Enter agrees to nothing.
func (t *terminal) ask(question string, choices ...string) (string, error) {
	for {
		line, err := t.readLine(fmt.Sprintf("%s [%s/quit] ", question, strings.Join(choices, "/")))
		if err != nil {
			return "", err
		}
		typed := func(choice string) bool { return line != "" && strings.HasPrefix(choice, strings.ToLower(line)) }
		if typed("quit") {
			return "", errQuit
		}
		if i := slices.IndexFunc(choices, typed); i >= 0 {
			return choices[i], nil
		}
	}
}

// readLine takes the end of the input, even within a line, for quitting.
func (t *terminal) readLine(prompt string) (string, error) {
	fmt.Fprint(t.out, prompt)
	line, err := t.in.ReadString('\n')
	if err != nil {
		fmt.Fprintln(t.out)
		return "", errQuit
	}
	return strings.TrimSpace(line), nil
}
