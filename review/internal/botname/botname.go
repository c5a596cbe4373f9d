package botname

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/pathfind"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/verdict"
)

// MaxLength is the most bytes that a name may have.
const MaxLength = 200

// The tools that [verdict.Combine] names.
const (
	severalLinters   = "linters"
	severalReviewers = "reviewers"
)

// A Namer gives the name that a call posts under.
type Namer struct {
	// Given is the host's choice, or "" to go by the verdict's tool and the folder.
	Given string
	Roots pathfind.Roots
}

// For keeps two linters, or one linter in two folders, from overwriting each other.
// An absolute root differs from machine to machine, so it is left out.
func (n Namer) For(tool string) string {
	if n.Given != "" {
		return n.Given
	}
	name := cmp.Or(tool, "reviewpost")
	if folder := n.Roots.Home(); folder != "" {
		name += " (" + folder + ")"
	}
	if len(name) > MaxLength {
		return source.Fingerprint(name)
	}
	return name
}

// Former returns the name that the first release gave to a bot whose folder is only
// known from its working directory.
func (n Namer) Former(tool string) ledger.Former {
	if n.Given != "" || n.Roots.Folder != "" || n.Roots.Work.Folder == "" {
		return ledger.Former{}
	}
	return ledger.Former{Bot: Namer{}.For(tool), Folder: n.Roots.Work.Folder, Holds: n.Roots.Work.Holds}
}

// Predecessors returns the other default names that a verdict's linters may have posted
// under: each one's own, and those of [verdict.Combine].
func (n Namer) Predecessors(v *verdict.Verdict) []ledger.Predecessor {
	if n.Given != "" || !v.Linter && v.Tools == nil {
		return nil
	}
	tools := v.Tools
	if tools == nil {
		tools = []string{v.Tool}
	}
	all := []ledger.Predecessor{{Bot: n.For(severalLinters), Tools: tools}, {Bot: n.For(severalReviewers), Tools: tools}}
	for _, tool := range v.Tools {
		if tool != "" { // Any job may be behind the name of a tool that has none.
			all = append(all, ledger.Predecessor{Bot: n.For(tool), Tool: tool, Tools: tools})
		}
	}
	return slices.DeleteFunc(all, func(p ledger.Predecessor) bool { return p.Bot == n.For(v.Tool) })
}

// PossibleAuthors returns the bots that a linter's clean run could be from, when it
// cannot say whose it is, as SARIF without runs and an empty rdjsonl file cannot. They
// are those that go by a tool in the same folder, and have posted from the same format.
func (n Namer) PossibleAuthors(v *verdict.Verdict, all ledger.Bodies) []string {
	if n.Given != "" || v.Tool != "" || len(v.Findings) > 0 || v.Format != verdict.SARIF && v.Format != verdict.RDJSON {
		return nil
	}
	var names []string
	for name, bodies := range all.ByBot() {
		tool, _, _ := strings.Cut(name, " (")
		if n.For(tool) == name && slices.ContainsFunc(bodies, func(b *ledger.Body) bool { return b.Format == v.Format }) {
			names = append(names, name)
		}
	}
	return names
}

// OwnerOf finds the bot name to answer a comment under: the one that started its thread
// or has answered there, or else that of the account's only model-driven bot.
func OwnerOf(id string) func(*ledger.Ledger) (bot string, ok bool) {
	return func(l *ledger.Ledger) (string, bool) {
		thread := id
		if i, ok := ledger.ThreadsByID(l.Threads)[id]; ok {
			thread = l.Threads[i].ID
		}
		for _, b := range l.All {
			spokeThere := b.Thread != nil && b.Thread.ID == thread || b.Answer != nil && b.Answer.Thread == thread
			if spokeThere || slices.ContainsFunc(b.Records, func(rec ledger.Record) bool { return rec.Identity() == id }) {
				return b.Bot, true
			}
		}
		models, _ := Reviewers(l.All)
		return strings.Join(models, ""), len(models) == 1
	}
}

// Reviewers returns the names under which reviews were posted. A bot that combines a
// model with linters counts as a model.
func Reviewers(all ledger.Bodies) (models, linters []string) {
	byLinter := func(b *ledger.Body) bool {
		return b.Format != "" || slices.ContainsFunc(b.Records, func(rec ledger.Record) bool { return rec.Reviewer == ledger.Linter })
	}
	byBot := all.ByBot()
	for _, name := range slices.Sorted(maps.Keys(byBot)) {
		tool, _, _ := strings.Cut(name, " (")
		switch bodies := byBot[name]; {
		case tool != severalReviewers && slices.ContainsFunc(bodies, byLinter):
			linters = append(linters, name)
		case !bodies.OnlyAnswer():
			models = append(models, name)
		}
	}
	return models, linters
}
