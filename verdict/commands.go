package verdict

import (
	"strconv"
	"strings"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
	"github.com/reviewpost/reviewpost/verdict/internal/console"
)

// What the readers of a CI system's commands share.

var commandName = lazyregexp.New(`^(\w*\[)?[\w.-]+$`)

// readCommands reads the lines that start with prefix by parse, which reports false
// for a malformed one and gives no level for one that is not a finding. Tools often
// print their usual text as well, so the other lines are read as that.
func (d *document) readCommands(prefix string, parse func(command string) (console.Diagnostic, bool)) {
	seen := map[console.Place]bool{}
	var others strings.Builder
	last, messages := 0, openings{}
	for number, line := range numberedLines(plainText(d.text)) {
		var r console.Diagnostic
		command, ok := strings.CutPrefix(strings.TrimSpace(line), prefix)
		if ok {
			r, ok = parse(command)
		}
		if !ok {
			others.WriteString(line)
		}
		others.WriteByte('\n')
		if !ok || r.Level == "" {
			continue
		}
		if r.Path == "" && r.Level == "error" {
			d.recordFailure("the tool reports an error in its run: " + excerpt(r.Message))
		}
		seen[r.Short()] = true
		messages.add(r.Message)
		last = number
		if !d.addFromText(findingOf(r)) {
			return
		}
	}
	account := console.ScanBeside(others.String(), messages.quotedIn, func(r console.Diagnostic) bool {
		return seen[r.Short()] || d.addFromText(findingOf(r))
	})
	account.MarkProgress(last)
	d.settle(account)
}

// openings are the starts of messages, long enough to tell a line that repeats one.
type openings map[string]bool

const openingBytes = 20

func (o openings) add(message string) {
	if len(message) >= openingBytes {
		o[message[:openingBytes]] = true
	}
}

func (o openings) quotedIn(line string) bool {
	for ; len(line) >= openingBytes; line = line[1:] {
		if o[line[:openingBytes]] {
			return true
		}
	}
	return false
}

// properties splits a list of key=value. Keys come back in lower case.
func properties(list, separator string, escapes *strings.Replacer) map[string]string {
	all := map[string]string{}
	for property := range strings.SplitSeq(list, separator) {
		key, value, _ := strings.Cut(property, "=")
		all[strings.ToLower(strings.TrimSpace(key))] = escapes.Replace(strings.TrimSpace(value))
	}
	return all
}

// lineNumber reads a line that may be absent. It reports false for any other text.
func lineNumber(text string) (int, bool) {
	n, err := strconv.ParseInt(strings.TrimSpace(text), 10, 31)
	return max(int(n), 0), err == nil || text == "" || text == "undefined" // JavaScript's word for none.
}
