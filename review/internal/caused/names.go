package caused

import (
	"iter"
	"regexp"
	"strings"
	"unicode"

	"github.com/reviewpost/reviewpost/anchor"
)

// This file reads names from lines of code. It knows no grammar, only the shapes
// that Python, Go, JavaScript and their like share.

// nameChanges is what a pull request did to the names in one file.
type nameChanges struct {
	// bound and unbound hold the names that an added or a removed line declares,
	// imports or assigns. redeclared holds the functions and types among the added.
	bound, unbound, redeclared map[string]bool

	// lostUses has, for each name that removed lines used, the lines at the head that
	// follow them. lostMembers holds the names that they used after a dot.
	lostUses    map[string][]int
	lostMembers map[string]bool
}

func newNameChanges(s sides) *nameChanges {
	c := &nameChanges{map[string]bool{}, map[string]bool{}, map[string]bool{}, map[string][]int{}, map[string]bool{}}
	// A line that only moved, or was indented, changes no name.
	net := map[string]int{}
	for _, l := range s.after {
		if l.Added {
			net[codeOf(l)]++
		}
	}
	for _, l := range s.before {
		if l.Removed {
			net[codeOf(l)]--
		}
	}
	for _, l := range s.after {
		if code := codeOf(l); l.Added && net[code] > 0 {
			for id, binds := range mentions(code) {
				c.bound[id.text] = c.bound[id.text] || binds
				c.redeclared[id.text] = c.redeclared[id.text] || id.isDeclared()
			}
		}
	}
	for _, l := range s.before {
		if code := codeOf(l); l.Removed && net[code] < 0 {
			c.remove(code, l.New)
		}
	}
	return c
}

func (c *nameChanges) remove(code string, next int) {
	imports := importLine.MatchString(code)
	targets := assignedNames.FindString(code)
	for id, binds := range mentions(code) {
		c.unbound[id.text] = c.unbound[id.text] || binds
		switch {
		case imports, id.isDeclared():
		case id.isMember():
			c.lostMembers[id.text] = true
		case !id.isAssigned() && len(id.before) >= len(targets)-1:
			c.lostUses[id.text] = append(c.lostUses[id.text], next)
		}
	}
}

// codeOf returns a line without its indentation and its comment.
func codeOf(l anchor.Line) string {
	code := " " + strings.TrimSpace(l.Text) + " "
	for _, comment := range []string{" # ", " // ", " #: "} {
		code, _, _ = strings.Cut(code, comment)
	}
	return strings.TrimSpace(code)
}

// An identifier is a name in a line, with the text on either side of it.
type identifier struct{ before, text, after string }

func identifiers(line string) iter.Seq[identifier] {
	inName := func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
	return func(yield func(identifier) bool) {
		start := -1
		for i, r := range line + " " {
			switch {
			case inName(r) && start < 0:
				start = i
			case !inName(r) && start >= 0:
				if !yield(identifier{strings.TrimRight(line[:start], " \t"), line[start:i], strings.TrimLeft(line[i:], " \t")}) {
					return
				}
				start = -1
			}
		}
	}
}

func (id identifier) isMember() bool {
	return strings.HasSuffix(id.before, ".") && !strings.HasSuffix(id.before, "..")
}

func (id identifier) isAssigned() bool {
	return strings.HasPrefix(id.after, ":=") || strings.HasPrefix(id.after, "=") && !strings.HasPrefix(id.after, "==")
}

// isDeclared reports whether the name is that of a function, a method or a type
// which its line declares.
func (id identifier) isDeclared() bool {
	for _, keyword := range []string{"def", "func", "function", "class", "type", "interface", "enum", "fn"} {
		if rest, ok := strings.CutSuffix(id.before, keyword); ok && (rest == "" || strings.HasSuffix(rest, " ")) {
			return true
		}
	}
	return strings.HasPrefix(id.before, "func (") && strings.HasSuffix(id.before, ")") && strings.HasPrefix(id.after, "(")
}

var (
	importLine = regexp.MustCompile(`^(?:import|from \S+ import|use|using|#include)\b|^(?:[\w.]+ )?"[\w./-]+"$`)

	// functionLine starts a function, and controlLine only looks as if it did.
	functionLine = regexp.MustCompile(`\b(?:def|func|function|fn)\b.*\(|=> *[{(]?$|^[\w ]+\(.*\)(?:: .*)? \{$`)
	controlLine  = regexp.MustCompile(`^(?:if|else|for|while|switch|catch|with)\b`)

	// assignedNames matches the left side of "a, b = f()".
	assignedNames = regexp.MustCompile(`^\w+(?:, *\w+)+ *:?= `)

	// bindingPart matches the part of a line in which names get their meaning.
	bindingPart = regexp.MustCompile(`^(?:async )?for\b.*?(?: in | of |=)|^(?:export |declare )*(?:var|let|const)\b[^=]*|` +
		`^(?:if |switch )?[\w\s,.*()\[\]]*?(?::[^=]*)?=(?:[^=]|$)|^[\w\s,*]+$|^\**\w+\??:|^\w+\s+[\w.*\[\]]+,?(?:\s+` + "`.*)?$")
)

// mentions yields the names in a line of code, and whether the line may bind each.
func mentions(code string) iter.Seq2[identifier, bool] {
	bindsAll := importLine.MatchString(code) || startsFunction(code)
	var bindsUpTo int
	if !strings.HasPrefix(code, "return ") {
		bindsUpTo = len(bindingPart.FindString(code))
	}
	return func(yield func(identifier, bool) bool) {
		for id := range identifiers(code) {
			used := id.after != "" && strings.ContainsRune(".([", rune(id.after[0])) && !strings.HasPrefix(id.after, "[]")
			if !yield(id, bindsAll || id.isDeclared() || strings.HasSuffix(id.before, " as") || len(code)-len(id.after)-len(id.text) <= bindsUpTo && !used) {
				return
			}
		}
	}
}

func startsFunction(code string) bool {
	return functionLine.MatchString(code) && !controlLine.MatchString(code)
}

// enclosingFunctions returns, for each line of a file, the innermost function that
// holds it, going by indentation. A line outside any gets the zero span.
func enclosingFunctions(lines []anchor.Line) []anchor.Span {
	type function struct {
		anchor.Span
		indent int
	}
	open := []*function{{indent: -1}}
	holders := make([]*function, len(lines))
	for i, l := range lines {
		code, indent := codeOf(l), len(l.Text)-len(strings.TrimLeft(l.Text, " \t"))
		// A closing bracket may end only the list of parameters.
		for code != "" && code[0] != ')' && indent <= open[len(open)-1].indent {
			open[len(open)-1].End, open = l.Number-1, open[:len(open)-1]
		}
		if startsFunction(code) && !strings.Contains(code, " = ") || strings.HasPrefix(code, "def ") {
			open = append(open, &function{anchor.Span{Start: l.Number, End: len(lines)}, indent})
		}
		holders[i] = open[len(open)-1]
	}
	spans := make([]anchor.Span, len(lines))
	for i, f := range holders {
		spans[i] = f.Span
	}
	return spans
}
