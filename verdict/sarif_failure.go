package verdict

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
	"github.com/reviewpost/reviewpost/verdict/internal/tree"
)

// semgrepPlace finds the file and line of a syntax error, which Semgrep gives
// only in the message.
var semgrepPlace = lazyregexp.New(`^Syntax error at line (.+?):(\d{1,9}):`)

// readInvocation records whether the tool finished. ESLint, Bandit and Semgrep
// report code that they cannot parse here and not as a result, so such a
// notification becomes a finding.
func (r *sarifRun) readInvocation(o *tree.Object) {
	tool := cmp.Or(r.tool, "the tool")
	var firstError string
	for _, key := range [...]string{"toolExecutionNotifications", "toolConfigurationNotifications"} {
		for note := range o.Get(key).Items() {
			message, level := note.Peek("message").Peek("text").Scalar(), strings.ToLower(note.Peek("level").Scalar())
			switch {
			case isFatal("", "", message):
				r.add(note, r.fatalNotification(note.Object(), message, cmp.Or(level, "warning")))
			case level == "error":
				firstError = cmp.Or(firstError, excerpt(message), "no reason is given")
			}
		}
	}
	succeeded := o.Get("executionSuccessful")
	switch {
	case succeeded.Present() && !succeeded.Bool(), o.Get("processStartFailureMessage").Present(), o.Get("exitSignalName").Scalar() != "":
		r.crashed = true
		r.recordFailure(strings.TrimSuffix(tool+" reports that its run failed: "+firstError, ": "))
	case firstError != "":
		r.recordFailure(tool + " reports an error in its run: " + firstError)
	}
}

func (r *sarifRun) fatalNotification(note *tree.Object, message, level string) Finding {
	f := Finding{Fatal: true, Severity: linterSeverity(level), Category: r.tool, Analysis: r.analysis, Body: linterBody(message)}
	f.setLabel(LabelSeverity, level)
	r.place(&f, note)
	if m := semgrepPlace.FindStringSubmatch(message); m != nil && f.Path == "" {
		f.Path = m[1]
		f.Line, _ = strconv.Atoi(m[2]) // The pattern allows only a number that fits.
	}
	return f
}
