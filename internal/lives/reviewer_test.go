package lives

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

// A flaw is something that a reviewer says wherever it sees a piece of code.
type flaw struct {
	code, words string
	blocks      bool

	// rule and analysis are set for a linter's flaw. With counts, its message ends
	// in a number that pushes change.
	rule, analysis string
	counts         bool

	// wholeFile and noFile make a model name less than the line.
	wholeFile, noFile bool
}

// No two flaws share a word that matters, so none can pass for a rewording of another.
var flaws = []*flaw{
	{code: "return err", words: "Error from an external package is unwrapped", rule: "wrapcheck", analysis: "style", blocks: true},
	{code: "f.Close()", words: "Unchecked result", rule: "errcheck", analysis: "bugs", blocks: true},
	{code: "switch kind {}", words: "Cyclomatic complexity exceeds the maximum", rule: "cyclop", analysis: "style", counts: true},
	{code: "x = x", words: "Useless self-assignment", rule: "vet", analysis: "bugs"},
	{code: "db.Query(name)", words: "Concatenated SQL permits injection", blocks: true},
	{code: "log.Print(pw)", words: "Passwords leak into logs", blocks: true},
	{code: "time.Sleep(9)", words: "Sleeping wastes nine seconds"},
	{code: "cache[k]++", words: "Concurrent map writes race"},
	{code: "init()", words: "Licence header absent", wholeFile: true, blocks: true},
	{code: "migrate()", words: "Rollback plan undocumented", noFile: true, blocks: true},
}

// syntaxError is what a linter reports when it cannot go on.
var syntaxError = &flaw{words: "Unexpected token while parsing", rule: "typecheck", analysis: "bugs", blocks: true}

var analyses = []string{"bugs", "style"}

func isFlawed(code string) bool {
	return slices.ContainsFunc(flaws, func(f *flaw) bool { return strings.Contains(code, f.code) })
}

// A report is one finding of one run.
type report struct {
	flaw *flaw
	place
	message string
}

// A reach is what the host declares about a run.
type reach string

const (
	partial     reach = "partial"
	incremental reach = "incremental"
	somePaths   reach = "complete for a folder"
	complete    reach = "complete"

	// onlyAnswers has actions and nothing else, so it is no review.
	onlyAnswers reach = "answering"
)

// A run is what a reviewer and its host say at one time.
type run struct {
	reach    reach
	folder   string
	analyses []string
	failed   bool
	decision verdict.Decision
	reports  []report
	actions  map[*finding]verdict.Verb

	// outgrown says that the review was made before a retarget grew the diff.
	outgrown bool
}

// A bot is a reviewer, and all that the oracle knows of its findings.
type bot struct {
	name       string
	linter     bool
	categories bool
	maxThreads int
	account    *account
	poster     *review.Poster
	findings   []*finding
	runs       int
}

// look reviews head. A model overlooks things, and a linter caps repeats and has
// rules switched off.
func (b *bot) look(d dice, head tree) run {
	r := run{
		reach:  pick(d, []reach{partial, incremental, somePaths, complete, complete, complete}),
		folder: pick(d, folders), failed: d.chance(12), decision: verdict.Comment,
	}
	if b.categories {
		r.analyses = pick(d, [][]string{analyses, analyses, analyses[:1], analyses[1:]})
	}
	attention := pick(d, []int{0, 50, 85, 100, 100})
	for _, f := range flaws {
		if b.linter != (f.rule != "") || !r.ran(f) || b.linter && d.chance(15) {
			continue
		}
		found := f.findIn(head)
		if b.linter && d.chance(25) {
			found = found[:min(len(found), 2)]
		}
		for _, seen := range found {
			if (r.reach != somePaths || r.inFolder(seen.path)) && (b.linter && r.reach == complete || d.chance(attention)) {
				r.reports = append(r.reports, seen)
			}
		}
	}
	d.Shuffle(len(r.reports), func(i, j int) { r.reports[i], r.reports[j] = r.reports[j], r.reports[i] })
	if r.failed && b.linter && r.ran(syntaxError) && d.chance(50) {
		r.reports = []report{{syntaxError, place{pick(d, head.paths()), 1}, syntaxError.words}}
	}
	switch blocked := slices.ContainsFunc(r.reports, func(r report) bool { return r.flaw.blocks }); {
	case b.linter:
	case blocked && d.chance(70):
		r.decision = verdict.RequestChanges
	case d.chance(70):
		r.decision = verdict.Approve
	}
	return r
}

// answer has a model end some open findings of flaws that it does not report.
func (b *bot) answer(d dice, r *run) {
	r.actions = map[*finding]verdict.Verb{}
	zeal := pick(d, []int{30, 100})
	for _, f := range b.in(open) {
		if !slices.ContainsFunc(r.reports, func(r report) bool { return r.flaw == f.flaw }) && d.chance(zeal) {
			r.actions[f] = pick(d, []verdict.Verb{verdict.AddressedByFix, verdict.AddressedByFix, verdict.FalsePositiveOrStale, verdict.Reply})
		}
	}
}

func (f *flaw) findIn(head tree) (found []report) {
	for _, at := range head.search(func(code string) bool { return strings.Contains(code, f.code) }) {
		r := report{f, at, f.words}
		switch {
		case f.counts:
			r.message += fmt.Sprintf(" (%d > 6)", len(head[at.path]))
		case f.wholeFile:
			r.line = 0
		case f.noFile:
			r.place = place{}
		}
		found = append(found, r)
	}
	return slices.Compact(found)
}

func (r run) ran(f *flaw) bool          { return r.analyses == nil || slices.Contains(r.analyses, f.analysis) }
func (r run) inFolder(path string) bool { return strings.HasPrefix(path, r.folder+"/") }

// verdict is the run as the library takes it.
func (r run) verdict(b *bot, head, base string) (*verdict.Verdict, []review.Option) {
	v := &verdict.Verdict{Tool: b.name, Linter: b.linter, HeadSHA: head, BaseSHA: base, Analyses: r.analyses}
	for _, f := range b.findings {
		if verb, ok := r.actions[f]; ok {
			v.Actions = append(v.Actions, verdict.Action{Thread: f.key, Do: verb, Body: fmt.Sprintf("I have looked again (%d).", b.runs)})
		}
	}
	if r.reach == onlyAnswers {
		return v, nil
	}
	v.Decision, v.Findings = r.decision, []verdict.Finding{}
	if !b.linter {
		v.Summary = "My thoughts on " + head[:7] + "."
	}
	if r.failed {
		v.Failure = "out of memory"
	}
	for _, seen := range r.reports {
		f := verdict.Finding{Path: seen.path, Line: seen.line, Body: seen.message, Rule: seen.flaw.rule, Severity: verdict.Low, Fatal: seen.flaw == syntaxError}
		if seen.flaw.blocks {
			f.Severity = verdict.High
		}
		if b.categories {
			f.Analysis = seen.flaw.analysis
		}
		v.Findings = append(v.Findings, f)
	}
	return v, map[reach][]review.Option{
		incremental: {review.WithIncremental()},
		somePaths:   {review.WithCompletePaths(r.folder)},
		complete:    {review.WithComplete()},
	}[r.reach]
}

func (r run) String() string {
	s := fmt.Sprintf("%s run, decision %q", r.reach, r.decision)
	if r.reach == somePaths {
		s += ", folder " + r.folder
	}
	if r.analyses != nil {
		s += fmt.Sprint(", analyses ", r.analyses)
	}
	if r.failed {
		s += ", FAILED"
	}
	if r.outgrown {
		s += ", made before the retarget"
	}
	return s
}
