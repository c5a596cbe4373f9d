package preset

import (
	"fmt"
	"strings"
)

// A ThreadState is where a thread stands in the [Graded] workflow.
type ThreadState string

// The states. A finding starts as StateActive and a question as StateQuestion.
// StateClosed is final.
const (
	StateActive   ThreadState = "active"
	StateResolved ThreadState = "resolved"
	StateWontFix  ThreadState = "wont_fix"
	StateQuestion ThreadState = "question"
	StateAnswered ThreadState = "answered"
	StateClosed   ThreadState = "closed"
)

// A Role is a side of a review.
type Role string

// The roles.
const (
	Developer Role = "developer"
	Reviewer  Role = "reviewer"
)

// A Transition is one move of a thread from state to state.
type Transition struct {
	From, To ThreadState
	By       Role

	// Reply is what is said with the move.
	Reply string

	// CodeChanged is true when a change backs the move, and SecurityBlocker when
	// the thread is about one.
	CodeChanged, SecurityBlocker bool
}

// A move is what the table asks of a transition: who makes it, whether it needs
// words, and the tag that those follow.
type move struct {
	by    Role
	words bool
	tag   string
}

var moves = map[[2]ThreadState]move{
	{StateActive, StateResolved}:   {Developer, true, "Fixed:"},
	{StateActive, StateWontFix}:    {Developer, true, "Won't Fix:"},
	{StateResolved, StateClosed}:   {by: Reviewer},
	{StateWontFix, StateClosed}:    {by: Reviewer},
	{StateResolved, StateActive}:   {by: Reviewer, words: true},
	{StateWontFix, StateActive}:    {by: Reviewer, words: true},
	{StateQuestion, StateAnswered}: {by: Developer, words: true},
	{StateQuestion, StateClosed}:   {by: Reviewer},
	{StateAnswered, StateClosed}:   {by: Reviewer},
}

// Check returns nil when the workflow allows t, and otherwise says what it lacks.
func (t Transition) Check() error {
	m, ok := moves[[2]ThreadState{t.From, t.To}]
	_, said, _ := strings.Cut(strings.ReplaceAll(t.Reply, "’", "'"), m.tag)
	silent := letters(said) == ""

	var fault string
	switch {
	case !ok:
		fault = "there is no such move"
	case t.By != m.by:
		fault = fmt.Sprintf("only the %s makes that move", m.by)
	case silent && m.tag != "":
		fault = fmt.Sprintf("it needs a reply with %q and an explanation", m.tag)
	case silent && m.words:
		fault = "it needs a reply"
	case t.To == StateResolved && !t.CodeChanged:
		fault = "it needs a change to the code"
	case silent && t.From == StateWontFix && t.SecurityBlocker:
		fault = "a security blocker is reopened, unless a reply says why not"
	default:
		return nil
	}
	return fmt.Errorf("a thread cannot go from %s to %s: %s", t.From, t.To, fault)
}
