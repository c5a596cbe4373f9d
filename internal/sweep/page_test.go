package sweep

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

// A pullRequest is reached around the provider, so what it shows is independent
// evidence.
type pullRequest interface {
	Ref() provider.Ref
	Head() string
	push(content string)
	comment(line int, body string)
	page() page
}

// A page is what the forge holds.
type page struct {
	open  bool
	notes []note

	// drafts holds the bodies in everyone's unpublished reviews; an empty review
	// counts as one empty body.
	drafts []string

	// vote is the bot's, and votedOn the commit that the forge counts it for.
	vote    provider.Event
	votedOn string

	// statuses holds the newest on each of the pull request's commits that has one.
	statuses map[string]provider.Status
}

// A note is a published comment or the body of a review.
type note struct {
	body   string
	review bool

	// path and code are the thread's file and the text of its line.
	path, code       string
	resolved, hidden bool
}

func (p page) holding(text string) []note {
	return slices.DeleteFunc(slices.Clone(p.notes), func(n note) bool { return !strings.Contains(n.text(), text) && !n.shrunkFrom(text) })
}

// shrunkFrom reports whether the note is the one line that is left of an ended problem.
func (n note) shrunkFrom(word string) bool {
	first, _, _ := strings.Cut(n.body, "\n")
	return n.marked() && slices.ContainsFunc(mendable, func(p problem) bool { return p.word == word && strings.HasSuffix(first, p.lead) })
}

// text leaves out the last line of a body that has several, which is hidden.
func (n note) text() string {
	body := strings.TrimSpace(n.body)
	if i := strings.LastIndexByte(body, '\n'); i >= 0 {
		return strings.TrimSpace(body[:i])
	}
	return body
}

// marked reports whether the note opens with the line that says its finding has ended.
func (n note) marked() bool {
	first, _, _ := strings.Cut(n.body, "\n")
	return strings.Contains(first, " as of ")
}

var addresses = regexp.MustCompile(`\(http[^)]*\)|\b[0-9a-f]{7,40}\b|<!-- in reply to \d+ -->`)

// comments lists what a reader sees outside reviews, without what depends on ids.
func (p page) comments() []string {
	var all []string
	for _, n := range p.notes {
		if !n.review {
			lines := strings.Split(addresses.ReplaceAllString(n.text(), ""), "\n")
			all = append(all, fmt.Sprintf("%s %s resolved=%t: %s", n.path, n.code, n.resolved, strings.Join(lines, " ")))
		}
	}
	slices.Sort(all)
	return all
}

func (p page) String() string {
	var b strings.Builder
	for _, n := range p.notes {
		fmt.Fprintf(&b, "  %s %s review=%t resolved=%t hidden=%t %q\n", n.path, n.code, n.review, n.resolved, n.hidden, addresses.ReplaceAllString(n.text(), ""))
	}
	fmt.Fprintf(&b, "  drafts=%d vote=%s on %.7s statuses=%v", len(p.drafts), p.vote, p.votedOn, p.statuses)
	return b.String()
}

type fakePR struct {
	*fakeforge.PR

	// pinsVotes is false where an approval passes on to whatever is pushed.
	pinsVotes bool
}

func (pr fakePR) push(content string) {
	pr.Push(fakeforge.Edit{Write: fakeforge.Files{changedFile: content}})
}

func (pr fakePR) comment(line int, body string) {
	pr.Comment(fakeforge.Author, fakeforge.Position{Path: changedFile, Line: line}, body)
}

func (pr fakePR) page() page {
	vote := pr.VoteOf(fakeforge.Bot)
	p := page{open: pr.Info().State == provider.Open, vote: vote.Event, votedOn: vote.Commit}
	if !pr.pinsVotes && vote.Event != "" {
		p.votedOn = pr.Head()
	}
	p.statuses = map[string]provider.Status{}
	for _, c := range pr.Commits() {
		for _, s := range pr.Statuses(c.SHA) {
			p.statuses[c.SHA] = s.Status
		}
	}
	for _, t := range pr.Threads() {
		for _, c := range t.Comments {
			p.notes = append(p.notes, note{body: c.Body, path: t.Path, code: t.Code, resolved: t.Resolved, hidden: c.Minimized})
		}
	}
	for _, r := range pr.Reviews() {
		p.notes = append(p.notes, note{body: r.Body, review: true})
	}
	for _, d := range pr.Drafts() {
		if d.Body != "" || len(d.Comments) == 0 {
			p.drafts = append(p.drafts, d.Body)
		}
		for _, c := range d.Comments {
			p.drafts = append(p.drafts, c.Body)
		}
	}
	return p
}
