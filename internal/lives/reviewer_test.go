package lives

import (
	"cmp"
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

	// above makes the finding a range that starts so many lines above the code.
	above int

	// alike says the same in nearly the same words, and unlike in words that only
	// same_as can tie to these.
	alike, unlike string
}

// from returns the first line of a finding that ends at p.
func (f *flaw) from(p place) place { return place{p.path, max(p.line-f.above, min(p.line, 2))} }

// label is how a summary names the place of a finding that ends at p.
func (f *flaw) label(p place) string {
	if from := f.from(p); from != p {
		return fmt.Sprintf("%s-%d", from, p.line)
	}
	return p.String()
}

// lines returns all the lines of a finding that ends at p.
func (f *flaw) lines(p place) (all []place) {
	for at := f.from(p); at.line <= p.line; at.line++ {
		all = append(all, at)
	}
	return all
}

// No two flaws share a word that matters, so none can pass for a rewording of another.
var flaws = []*flaw{
	{code: "return err", words: "Error from an external package is unwrapped", rule: "wrapcheck", analysis: "style", blocks: true},
	{code: "f.Close()", words: "Unchecked result", rule: "errcheck", analysis: "bugs", blocks: true},
	{code: "switch kind {}", words: "Cyclomatic complexity exceeds the maximum", rule: "cyclop", analysis: "style", counts: true},
	{code: "x = x", words: "Useless self-assignment", rule: "vet", analysis: "bugs", above: 1},
	{code: "db.Query(name)", words: "Concatenated SQL permits injection", blocks: true,
		alike: "Injection is permitted by concatenated SQL", unlike: "Abfrage ungeschuetzt zusammengesetzt"},
	{code: "log.Print(pw)", words: "Passwords leak into logs", blocks: true, above: 2,
		alike: "Logs leak passwords", unlike: "Kennwort landet im Protokoll"},
	{code: "time.Sleep(9)", words: "Sleeping wastes nine seconds", above: 8, unlike: "Wartezeit unnoetig"},
	{code: "cache[k]++", words: "Concurrent map writes race", alike: "Map writes are concurrent and race"},
	{code: "init()", words: "Licence header absent", wholeFile: true, blocks: true, unlike: "Lizenzvermerk fehlt"},
	{code: "migrate()", words: "Rollback plan undocumented", noFile: true, blocks: true, alike: "Undocumented rollback plan"},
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

	// sameAs is the id of the finding that the reviewer says it repeats.
	sameAs string
}

func (r report) isRewording() bool { return r.message == r.flaw.alike }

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
	habit      habit
	maxThreads int
	account    *account
	poster     *review.Poster
	findings   []*finding
	runs       int
}

// A habit is how a model repeats its own findings.
type habit string

const (
	repeats habit = "repeats itself"
	rewords habit = "rewords"
	claims  habit = "gives same_as"
)

// reword has a model put in other words what it knows that it has said before.
func (o *oracle) reword(d dice, b *bot, reports []report) {
	for i := range reports {
		r := &reports[i]
		earlier, followed := o.candidates(b, *r)
		if !followed {
			continue
		}
		earlier = filter(earlier, func(f *finding) bool { return o.leadsTo(f, r.place) })
		switch f := cmp.Or(find(earlier, func(f *finding) bool { return f.state == open }), earlier[0]); {
		case b.habit == claims:
			if r.sameAs = f.key; r.flaw.unlike != "" && d.chance(60) {
				r.message = r.flaw.unlike
			}
		case b.habit == rewords && r.flaw.alike != "" && f.canBeReworded() && d.chance(60):
			r.message = r.flaw.alike
		}
	}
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
		r.reports = []report{{flaw: syntaxError, place: place{pick(d, head.paths()), 1}, message: syntaxError.words}}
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
		// Ranges that overlap would be merged.
		if n := len(found); n > 0 && found[n-1].path == at.path && found[n-1].line >= f.from(at).line {
			continue
		}
		r := report{flaw: f, place: at, message: f.words}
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
		if f.SameAs = seen.sameAs; seen.flaw.from(seen.place) != seen.place {
			f.StartLine = seen.flaw.from(seen.place).line
		}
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
