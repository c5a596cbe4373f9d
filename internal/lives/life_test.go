package lives

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review"
)

// A stage is where a life is played.
type stage struct {
	open func(*testing.T, version) pullRequest

	// spoil and lie, if set, break the provider and the host on purpose.
	spoil func(provider.Session) provider.Session
	lie   review.Option
}

// A life is one pull request from its opening to its last review.
type life struct {
	oracle
	t    *testing.T
	dice dice
	pr   pullRequest
	can  provider.Capabilities
	bots []*bot

	// heads and bases hold the forge's commits for each version so far.
	heads, bases []string

	// threads holds every thread of the bots that nobody has deleted.
	threads []*thread

	story    []string
	breaches []string

	// met counts what happened, by name.
	met map[string]int
}

// live plays the life that seed stands for, until its end or its first breach.
func live(t *testing.T, s stage, seed int) *life {
	d := dice{rand.New(rand.NewPCG(uint64(seed), 0))}
	l := &life{t: t, dice: d, met: map[string]int{}}
	l.versions = writeHistory(d, 6+d.IntN(5))
	l.git = askGit(t, l.versions)
	l.pr = s.open(t, l.versions[0])
	l.hireBots(s)

	for n, v := range l.versions {
		if l.now = n; n > 0 {
			l.pr.advance(l.versions[n-1], v)
		}
		head, base := l.pr.commits()
		l.heads, l.bases = append(l.heads, head), append(l.bases, base)
		l.tell("version %d (%.7s): the author %s %s", n, head, v.move, strings.Join(v.what, "; "))
		l.met["the author "+string(v.move)]++

		for range pick(d, []int{0, 1, 1, 2, 2, 3}) {
			b := pick(d, l.bots)
			for d.chance(40) {
				l.meddle(b)
			}
			if d.chance(25) {
				l.checkHistory(b)
			}
			if len(l.breaches) == 0 {
				l.review(b)
			}
			if len(l.breaches) > 0 {
				return l
			}
		}
	}
	return l
}

// hireBots sets up one bot or two, which may share an account, and may be alike.
func (l *life) hireBots(s stage) {
	d, a := l.dice, &account{}
	for _, name := range []string{"ada", "bob"}[:1+d.IntN(2)] {
		if len(l.bots) > 0 && d.chance(50) {
			a = &account{second: true}
		}
		b := &bot{name: name, account: a, linter: d.chance(45), maxThreads: pick(d, []int{0, 2, 4, roomy, roomy, roomy})}
		b.categories = b.linter && d.chance(30)
		if b.habit = repeats; !b.linter {
			b.habit = pick(d, []habit{repeats, rewords, claims})
		}
		forge, err := l.pr.connect(a)
		l.must(err)
		session, err := forge.Open(l.t.Context(), l.pr.ref())
		l.must(err)
		snap, err := session.Snapshot(l.t.Context(), provider.Query{})
		l.must(err)
		l.can = snap.Capabilities

		opts := []review.Option{review.WithBotName(name), review.WithApproval(), review.WithMaxThreads(b.maxThreads)}
		if s.lie != nil {
			opts = append(opts, s.lie)
		}
		if s.spoil != nil {
			forge = everyforge.Spoiled{Provider: forge, Spoil: s.spoil}
		}
		b.poster, err = review.NewPoster(forge, opts...)
		l.must(err)
		l.bots, a.bots = append(l.bots, b), append(a.bots, b)
		l.tell("%s: linter %t, %s, at most %d threads, second account %t", name, b.linter, b.habit, b.maxThreads, a.second)
	}
}

// roomy is a limit on threads that no life reaches.
const roomy = 1000

// review has b run once, and checks all that follows.
func (l *life) review(b *bot) {
	d := l.dice
	r := b.look(d, l.versions[l.now].head)
	l.reword(d, b, r.reports)
	if !b.linter && !r.failed && (r.reach == incremental || d.chance(15)) {
		if b.answer(d, &r); len(r.actions) > 0 && d.chance(25) {
			r = run{reach: onlyAnswers, actions: r.actions}
		}
	}
	base := l.bases[l.now]
	if l.versions[l.now].move == retargets && r.reach != onlyAnswers && !slices.ContainsFunc(r.reports, func(r report) bool { return r.path == parentFile }) && d.chance(50) {
		r.outgrown, base = true, l.bases[l.now-1]
	}
	b.runs++
	v, opts := r.verdict(b, l.heads[l.now], base)
	l.tell("  %s: %s", b.name, r)
	l.met[string(r.reach)+" runs"]++
	for _, a := range v.Actions {
		l.tell("      says %s of %s", a.Do, a.Thread)
	}

	voteBefore, wasOpen := l.pr.vote(b.account), b.in(open)
	res, err := b.poster.Post(l.t.Context(), l.pr.ref(), v, opts...)
	if err != nil {
		l.breach("error", "%v", err)
		return
	}
	var keys []string
	for i, row := range res.Findings {
		keys = append(keys, row.Key)
		l.tell("      %q at %s: %s %s %s", r.reports[i].message, r.reports[i].place, row.Key, row.Outcome, row.Reason)
		l.meet(r.reports[i])
		if withheld := row.Outcome == review.Withheld; withheld == l.inScope(b, r.reports[i]) {
			l.breach("scope", "%q at %s is %s", r.reports[i].message, r.reports[i].place, row.Outcome)
		}
	}
	earlier := slices.Clone(b.findings)
	out := l.apply(b, r, keys, l.breach)
	for _, f := range earlier {
		if (f.state == open) != slices.Contains(wasOpen, f) {
			l.tell("      so now %v", f)
			l.met["findings become "+string(f.state)]++
		}
	}
	page := l.pr.comments()
	if l.noteOriginals(b, r, res.Findings, page); len(l.breaches) > 0 {
		return
	}

	l.checkThreads(b, out, page)
	l.checkSummary(b, r, out, page)
	l.checkCounts(b, res)
	l.checkVote(b, r, out, voteBefore)
	if d.chance(35) {
		l.checkHistory(b)
	}
	if len(l.breaches) == 0 && d.chance(10) {
		again, err := b.poster.Post(l.t.Context(), l.pr.ref(), v, opts...)
		if err != nil || again.Posted {
			l.breach("rerun", "the same call again gives %v and writes %v", err, again.Writes)
		}
	}
}

// meet counts the rarer kinds of report.
func (l *life) meet(r report) {
	for what, is := range map[string]bool{"ranges": r.flaw.above > 0, "rewordings": r.isRewording(), "claims in other words": r.message == r.flaw.unlike} {
		if is {
			l.met[what]++
		}
	}
}

func (l *life) tell(format string, args ...any) {
	l.story = append(l.story, fmt.Sprintf(format, args...))
}

func (l *life) breach(kind, format string, args ...any) {
	l.breaches = append(l.breaches, kind+": "+fmt.Sprintf(format, args...))
}

func (l *life) must(err error) {
	l.t.Helper()
	if err != nil {
		l.t.Fatal(err)
	}
}
