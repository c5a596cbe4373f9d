package lives

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review"
)

// A thread is the oracle's record of a comment that shows a finding.
type thread struct {
	id      int64
	finding *finding

	// written is where its finding was last reported when the comment was last
	// written. That is all that is left once the summary is deleted.
	written sighting
	marker  string

	// settles says that a person resolved it while its finding was open, and reopened
	// that one reopened it after the bot had ended it.
	settles, reopened bool

	// stuck says that a person resolved it where a bot cannot undo that.
	stuck bool

	deleted bool
}

var markerLine = regexp.MustCompile(`reviewpost:v\d+ (\S+) [^\s)]*`)

func (c comment) by(b *bot) bool {
	m := markerLine.FindStringSubmatch(c.body)
	return m != nil && m[1] == b.name
}

func (c comment) summarises(b *bot) bool { return strings.HasPrefix(c.body, "### "+b.name+": ") }

func (c comment) ended() bool {
	return c.saysFixed() || strings.HasPrefix(c.body, "**No longer reported**") || strings.HasPrefix(c.body, "**Resolved**")
}

func (c comment) saysFixed() bool { return strings.HasPrefix(c.body, "**Fixed.") }

var lastNumber = regexp.MustCompile(`(\d+)\D*$`)

// noteOriginals records which findings the library takes to reword another bot's thread.
func (l *life) noteOriginals(b *bot, r run, rows []review.FindingResult, page []comment) {
	for i, row := range rows {
		f := find(b.findings, func(f *finding) bool { return f.key == row.Key })
		if f == nil || r.reports[i].isRewording() {
			continue
		}
		address := row.URL
		if f.flaw.blocks {
			address = originalIn(filter(page, func(c comment) bool { return c.summarises(b) }), f)
		}
		if f.original = nil; f.thread != nil || address == "" || !f.flaw.blocks && row.Reason != review.ReasonReworded {
			continue
		}
		id := lastNumber.FindStringSubmatch(address)
		f.original = find(l.threads, func(th *thread) bool { return id != nil && id[1] == fmt.Sprint(th.id) })
		if th := f.original; th == nil || th.finding.flaw != f.flaw || slices.Contains(b.findings, th.finding) {
			l.breach("confused", "%v is said to reword %s, which is not the other bot's thread on that flaw", f, address)
		}
		l.met["findings that reword the other bot's"]++
	}
}

// originalIn returns the address of the thread that a summary's entry links as its original.
func originalIn(summaries []comment, f *finding) string {
	entry := regexp.MustCompile("`" + regexp.QuoteMeta(f.flaw.label(f.last.place)) + "`" + `.*\[[^\]` + "`" + `]+\]\((\S+)\).*\n\n` + regexp.QuoteMeta(f.message))
	for _, c := range summaries {
		if m := entry.FindStringSubmatch(c.body); m != nil {
			return m[1]
		}
	}
	return ""
}

// checkThreads looks at every bot's threads, since a run must leave the other's alone.
func (l *life) checkThreads(b *bot, out outcome, page []comment) {
	for _, c := range page {
		if c.path != "" && l.threadOf(c) == nil {
			l.adopt(b, c)
		}
	}
	for _, th := range l.threads {
		i := slices.IndexFunc(page, func(c comment) bool { return c.id == th.id })
		if i < 0 {
			l.breach("lost", "the thread of %v is gone", th.finding)
			continue
		}
		l.checkThread(th, page[i], slices.Contains(out.reported, th.finding))
	}

	alike := slices.ContainsFunc(l.bots, func(other *bot) bool { return other != b && other.linter == b.linter })
	for _, f := range out.fresh {
		if f.thread == nil && b.maxThreads == roomy && !alike && l.git.change[l.now].shows(f.last.place) {
			l.breach("lost", "%v is in the diff, and has no thread", f)
		}
	}
}

// adopt finds the finding that a new thread is for.
func (l *life) adopt(b *bot, c comment) {
	fits := filter(b.in(open), func(f *finding) bool {
		at, kept := l.follow(f.last)
		onItsFile := c.place == place{path: at.path} && !l.git.change[l.now].shows(at)
		return kept && c.by(b) && strings.Contains(c.body, f.words()) &&
			(c.place == at || onItsFile && (at.line == 0 || regexp.MustCompile(fmt.Sprintf(`(?m)\A.*\b%d\b`, at.line)).MatchString(c.body)))
	})
	f := find(fits, func(f *finding) bool { return f.thread == nil })
	switch {
	case len(fits) == 0:
		l.breach("misplaced", "thread %d at %s is for no open finding there: %q", c.id, c.place, c.body)
	case f == nil:
		l.breach("doubled", "thread %d at %s repeats %v", c.id, c.place, fits)
	default:
		f.thread = &thread{id: c.id, finding: f}
		l.threads = append(l.threads, f.thread)
		l.met["threads"]++
	}
}

func (l *life) checkThread(th *thread, c comment, reported bool) {
	f := th.finding
	if marker := markerLine.FindString(c.body); marker != th.marker {
		th.marker, th.written = marker, f.last
	}
	var ok bool
	switch {
	case f.state == open:
		th.reopened = false
		ok = !c.ended() && !c.resolved && (!reported || strings.Contains(c.body, strings.ReplaceAll(f.message, ">", "&gt;")) || strings.Contains(c.body, f.message))
	case th.settles:
		ok = c.resolved
	case f.state == settled && c.resolved && !c.ended():
		// An action that concedes may just resolve, as a person does.
		ok, th.settles = true, true
	default:
		ok = c.ended() && (c.resolved || th.reopened || !l.can.Resolve) && (f.state == fixed || !c.saysFixed())
	}
	if !ok {
		l.breach("thread", "%v has a thread with resolved=%t that reads %q", f, c.resolved, c.body)
	}
}

var fixedHeading = regexp.MustCompile(`(?m)^#### Fixed \((\d+)\)`)

func (l *life) checkSummary(b *bot, r run, out outcome, page []comment) {
	summaries, live := filter(page, func(c comment) bool { return c.summarises(b) }), b.in(open)
	if len(summaries) != 1 {
		if len(summaries) > 1 || len(live) > 0 && r.reach != onlyAnswers {
			l.breach("summary", "there are %d summaries, for %d open findings", len(summaries), len(live))
		}
		return
	}
	text := summaries[0].body
	headline, _, _ := strings.Cut(text, "\n")
	counts, apart, _ := strings.Cut(strings.TrimSpace(headline), "; ")
	if !slices.Contains(headlines(b, r), counts) {
		l.breach("headline", "it reads %q, not %q; open are %v", headline, headlines(b, r), live)
	}
	disputed := blockers(filter(out.reported, func(f *finding) bool { return f.state == settled }))
	if said, _, _ := strings.Cut(apart, " "); r.reach != onlyAnswers && cmp.Or(said, "0") != strconv.Itoa(disputed) {
		l.breach("headline", "it reads %q, but %d settled blockers are reported", headline, disputed)
	}
	if m := fixedHeading.FindStringSubmatch(text); m != nil {
		if n, _ := strconv.Atoi(m[1]); n > len(b.in(fixed)) {
			l.breach("summary", "it calls %d findings fixed, but only these are: %v", n, b.in(fixed))
		}
	}

	// An open finding without a thread is shown in full, which starts a line with its words
	// or, past the cap, a table's cell.
	_, pastCap, _ := strings.Cut(text, "#### Past the limit")
	times := func(words string) int {
		if words == "" {
			return 0
		}
		return strings.Count(text, "\n"+words) + strings.Count(pastCap, "| "+words)
	}
	listed := filter(live, func(f *finding) bool { return f.thread == nil })
	l.met["findings shown in a summary"] += len(listed)
	for _, flaw := range append(slices.Clone(flaws), syntaxError) {
		want := filter(listed, func(f *finding) bool { return f.flaw == flaw })
		if n := times(flaw.words) + times(flaw.unlike); n != len(want) {
			l.breach("summary", "it shows %q %d times, for %v", flaw.words, n, want)
		}
		// A finding keeps its newest rewording, for as long as it is open or reported.
		fresh := filter(r.reports, func(seen report) bool { return seen.flaw == flaw && seen.isRewording() })
		originals := filter(b.findings, func(f *finding) bool { return f.flaw == flaw && (f.state == open || slices.Contains(out.reported, f)) })
		if n := times(flaw.alike); n < len(fresh) || n > len(originals) {
			l.breach("summary", "it shows %q %d times, for %d rewordings of %v", flaw.alike, n, len(fresh), originals)
		}
	}
	for _, f := range listed {
		now, _ := l.follow(f.last)
		if f.last.line > 0 && !l.links(text, f, f.last) && !l.links(text, f, sighting{l.now, now}) {
			l.breach("misplaced", "the summary links %v neither there nor to %s", f, now)
		}
	}
}

// links reports whether text has a link to s that names its commit.
func (l *life) links(text string, f *finding, s sighting) bool {
	return slices.ContainsFunc(strings.Split(text, "\n"), func(line string) bool {
		return strings.Contains(line, "`"+f.flaw.label(s.place)+"`") && strings.Contains(line, l.heads[s.version][:12])
	})
}

func headlines(b *bot, r run) []string {
	live, start := b.in(open), "### "+b.name+": "
	switch {
	case len(live) == 0 && r.failed:
		return []string{start + "review incomplete"}
	case len(live) == 0 && r.reach == onlyAnswers: // the last review may have failed
		return []string{start + "no open findings", start + "review incomplete"}
	case len(live) == 0:
		return []string{start + "no open findings"}
	}
	headline := fmt.Sprintf("%s%d open finding", start, len(live))
	if len(live) > 1 {
		headline += "s"
	}
	if n := blockers(live); n > 0 {
		headline += fmt.Sprintf(", %d blocking", n)
	}
	return []string{headline}
}

func (l *life) checkCounts(b *bot, res *review.Result) {
	if live := b.in(open); res.Open == nil || res.Open.Findings != len(live) || res.Open.Blockers != blockers(live) {
		l.breach("result", "Open is %+v, not %d with %d blockers", res.Open, len(live), blockers(live))
	}
}

func (l *life) checkVote(b *bot, r run, out outcome, before provider.Event) {
	vote := l.pr.vote(b.account)
	if allowed := l.allowedVotes(b, r, out, before); !slices.Contains(allowed, vote) {
		l.breach("vote", "it went from %q to %q, not to one of %q", before, vote, allowed)
	}
	if vote == approves && string(r.decision) == string(approves) {
		b.account.approved = l.now
	}
	if vote != before {
		b.account.unsigned = false
		l.tell("      the vote is now %q", vote)
		l.met[fmt.Sprintf("votes go from %q to %q", before, vote)]++
	}
}

func (l *life) checkHistory(b *bot) {
	h, err := b.poster.History(l.t.Context(), l.pr.ref())
	if err != nil {
		l.breach("error", "History: %v", err)
		return
	}
	if len(h.Findings) != len(b.findings) {
		l.breach("history", "it has %d findings, not %d: %+v", len(h.Findings), len(b.findings), h.Findings)
	}
	for _, got := range h.Findings {
		f := find(b.findings, func(f *finding) bool { return f.key == got.ID })
		if f == nil {
			l.breach("history", "%+v is unknown", got)
			continue
		}
		at, kept := l.follow(f.last)
		sameState := state(got.State) == f.state || f.mayHaveMoved && state(got.State) == unreported
		placeIsCertain := f.state == open && kept && (l.isIntact(f) || !l.hasWholeCopy(f))
		if !sameState || placeIsCertain && at != (place{got.Path, got.Line}) {
			l.breach("history", "%+v should be %v, now at %s", got, f, at)
		}
	}
}
