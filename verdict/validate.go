package verdict

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
	"github.com/reviewpost/reviewpost/verdict/internal/tree"
)

const (
	maxTags     = 16
	maxTagBytes = 128
)

var (
	decisions  = []Decision{Approve, Comment, RequestChanges}
	severities = []Severity{Critical, High, Medium, Low}
	kinds      = []Kind{Issue, Question, Praise}
	inserts    = []Insert{Before, After}
	units      = []Unit{Bytes, UTF16, CodePoints}

	verbs = []Verb{
		Reply, Resolve, Reopen, Leave,
		AddressedByFix, AddressedByValidReply, FalsePositiveOrStale, NeedsOurPushback,
	}

	commitPattern = lazyregexp.New(`^[0-9a-fA-F]{7,64}$`)
)

// Validate returns an [*Error] that names every bad field of v, or the limit
// that v exceeds. It accepts an empty field that has a default, and does not
// change v. What a reader returns is already valid.
func (v *Verdict) Validate(opts ...Option) error {
	if v == nil {
		return &Error{Reason: Malformed, Problems: []Problem{{Message: "the verdict is nil"}}}
	}
	bad := &Error{Reason: Malformed}
	over := v.check(settingsOf(opts).limits, func(at field, message string) {
		if len(bad.Problems) == tree.MaxProblems {
			bad.More++
			return
		}
		bad.Problems = append(bad.Problems, Problem{Path: at.String(), Message: message})
	})
	switch {
	case over != nil:
		return errorOf(over)
	case len(bad.Problems) > 0:
		return bad
	}
	return nil
}

// A field is a name in the verdict itself, or in an item of one of its lists.
type field struct {
	list  string
	index int
	name  string
}

func (f field) String() string {
	if f.list == "" {
		return f.name
	}
	return strings.TrimSuffix(fmt.Sprintf("%s[%d].%s", f.list, f.index, f.name), ".")
}

// A checker checks one item, and adds up the size of its text.
type checker struct {
	item   field
	size   int
	report func(at field, message string)
}

// check reports each bad field, and stops with an error at the first limit.
func (v *Verdict) check(l tree.Limits, report func(field, string)) *tree.Error {
	if len(v.Findings) > l.Findings {
		return l.TooMany("findings")
	}
	if len(v.Actions) > l.Findings {
		return l.TooMany("actions")
	}
	c := checker{report: report}
	c.verdict(v)
	for i := 0; i < len(v.Findings) && c.size <= l.TextBytes; i++ {
		c.item, c.size = field{list: "findings", index: i}, 0
		c.finding(&v.Findings[i])
	}
	for i := 0; i < len(v.Actions) && c.size <= l.TextBytes; i++ {
		c.item, c.size = field{list: "actions", index: i}, 0
		c.action(v.Actions[i])
	}
	if c.size <= l.TextBytes {
		return nil
	}
	if c.item.list == "" {
		return l.TooLong("summary")
	}
	return l.TooLong(c.item.String())
}

func (c *checker) verdict(v *Verdict) {
	checkEnum(c, "format", v.Format, formats())
	checkEnum(c, "decision", v.Decision, decisions)
	c.text("tool", v.Tool)
	c.text("run_id", v.RunID)
	c.text("summary", v.Summary)
	c.text("failure", v.Failure)
	c.text("tools", v.Tools...)
	c.text("source", v.Source)
	c.text("sources", v.Sources...)
	c.text("notes", v.Notes...)
	c.text("analyses", v.Analyses...)
	c.commit("head_sha", v.HeadSHA)
	c.commit("base_sha", v.BaseSHA)
	v.Dual.check(c)
	v.Graded.check(c)
	v.ADK.check(c)
}

func (c *checker) finding(f *Finding) {
	c.required("body", f.Body)
	for _, t := range [...]struct{ name, text string }{
		{"id", f.ID}, {"path", f.Path}, {"quote", f.Quote}, {"title", f.Title}, {"impact", f.Impact},
		{"advice", f.Advice}, {"category", f.Category}, {"group", f.Group}, {"rule", f.Rule},
		{"help_url", f.HelpURL}, {"fingerprint", f.Fingerprint}, {"suppressed", f.Suppressed},
		{"snippet", f.Snippet}, {"analysis", f.Analysis}, {"same_as", f.SameAs}, {"tool", f.Tool}, {"source", f.Source},
	} {
		c.text(t.name, t.text)
	}
	checkEnum(c, "severity", f.Severity, severities)
	checkEnum(c, "kind", f.Kind, kinds)
	if f.HelpURL != "" && !isWebURL(f.HelpURL) {
		c.fail("help_url", "want an http or https URL; got "+tree.Quote(f.HelpURL))
	}
	c.place(f)
	c.fix(f)
	c.tags(f.Tags)
	for label, text := range f.Labels {
		c.text("labels", string(label), text)
	}
}

func (c *checker) place(f *Finding) {
	c.number("start_line", f.StartLine)
	c.number("line", f.Line)
	checkEnum(c, "side", f.Side, []Side{OldSide})
	if f.StartLine > f.Line && f.Line >= 0 {
		c.fail("start_line", fmt.Sprintf("%d is after line %d, which ends the range", f.StartLine, f.Line))
	}
	if f.Path == "" && (f.Line > 0 || len(f.Edits) > 0) {
		c.fail("path", "is required with a line or edits")
	}
}

func (c *checker) fix(f *Finding) {
	checkEnum(c, "insert", f.Insert, inserts)
	switch {
	case f.Replacement != nil && len(f.Edits) > 0:
		c.fail("edits", "a finding has edits or a replacement, not both")
	case f.Replacement != nil:
		c.text("replacement", *f.Replacement)
	case f.Insert != "":
		c.fail("insert", "needs a replacement to insert")
	}
	for i, e := range f.Edits {
		c.size += len(e.Text)
		if fault := e.fault(); fault != "" {
			c.fail(fmt.Sprintf("edits[%d]", i), fault)
		}
	}
}

// fault says what is wrong with e, or is empty.
func (e Edit) fault() string {
	for _, p := range [...]Position{e.Start, e.End} {
		if min(p.Line, p.Column, p.Offset) < 0 || max(p.Line, p.Column, p.Offset) > tree.MaxInt {
			return "a line, column or offset is out of range"
		}
		if p.Line == 0 && p.Column != 0 || p.Line != 0 && p.Offset != 0 {
			return "a position has a line and column or an offset, not a mixture"
		}
	}
	switch {
	case (e.Start.Line == 0) != (e.End.Line == 0):
		return "start and end must both be lines or both be offsets"
	case e.End.before(e.Start):
		return "ends before it starts"
	case !slices.Contains(units, e.Unit):
		return "unit: " + tree.WantOneOf(units, tree.Quote(string(e.Unit)))
	case !utf8.ValidString(e.Text):
		return "text is not valid UTF-8"
	}
	return ""
}

// before reports whether p comes earlier than q, which is of the same form.
func (p Position) before(q Position) bool {
	switch {
	case p.Line != q.Line:
		return p.Line < q.Line
	case p.Line == 0:
		return p.Offset < q.Offset
	}
	return p.Column != 0 && (q.Column == 0 || p.Column < q.Column)
}

func (c *checker) tags(tags []string) {
	if len(tags) > maxTags {
		c.fail("tags", fmt.Sprintf("want at most %d tags; got %d", maxTags, len(tags)))
		return
	}
	for i, tag := range tags {
		name := fmt.Sprintf("tags[%d]", i)
		c.required(name, tag)
		if len(tag) > maxTagBytes {
			c.fail(name, fmt.Sprintf("want at most %d bytes; got %d", maxTagBytes, len(tag)))
		}
	}
}

func (c *checker) action(a Action) {
	c.required("thread", a.Thread)
	c.text("body", a.Body)
	if !slices.Contains(verbs, a.Do) {
		c.fail("do", tree.WantOneOf(verbs, tree.Quote(string(a.Do))))
	}
	if a.Do.Effect().NeedsBody && blank(a.Body) {
		c.fail("body", fmt.Sprintf("is required, because %s posts a reply", a.Do))
	}
}

func (c *checker) fail(name, message string) {
	at := c.item
	at.name = name
	c.report(at, message)
}

func (c *checker) text(name string, texts ...string) {
	for _, s := range texts {
		c.size += len(s)
		if !utf8.ValidString(s) {
			c.fail(name, "is not valid UTF-8")
		}
	}
}

func (c *checker) required(name, s string) {
	c.text(name, s)
	if blank(s) {
		c.fail(name, "is required")
	}
}

func (c *checker) number(name string, n int) {
	if n < 0 || n > tree.MaxInt {
		c.fail(name, fmt.Sprintf("want a number from 0 to %d; got %d", tree.MaxInt, n))
	}
}

func (c *checker) commit(name, sha string) {
	if sha != "" && !commitPattern.MatchString(sha) {
		c.fail(name, "want a commit hash of 7 to 64 hex digits; got "+tree.Quote(sha))
	}
}

func checkEnum[T ~string](c *checker, name string, got T, words []T) {
	if got != "" && !slices.Contains(words, got) {
		c.fail(name, tree.WantOneOf(words, tree.Quote(string(got))))
	}
}

func blank(s string) bool { return strings.TrimSpace(s) == "" }

func isWebURL(s string) bool {
	u, err := url.Parse(s)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != ""
}
