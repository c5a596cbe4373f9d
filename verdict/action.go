package verdict

// An Action is what the reviewer wants done about one existing thread.
type Action struct {
	// Thread is the id of the thread, or of any comment in it. It may also be the
	// id of an earlier finding, which ends one that has no thread.
	Thread string `json:"thread"`

	Do Verb `json:"do"`

	// Body is Markdown to reply with. The verbs that always reply need one.
	Body string `json:"body,omitempty"`
}

// A Verb is a plain operation on a thread, or a disposition: a judgement about
// the thread from which the operations follow.
type Verb string

// The verbs.
const (
	// Reply posts the body.
	Reply Verb = "reply"
	// Resolve posts the body, if there is one, and resolves the thread.
	Resolve Verb = "resolve"
	// Reopen posts the body, if there is one, and reopens the thread.
	Reopen Verb = "reopen"
	// Leave does nothing, and keeps a complete run from resolving the thread.
	// A file may also spell it "still-pending".
	Leave Verb = "leave"

	// AddressedByFix resolves the thread, and replies only if there was discussion.
	AddressedByFix Verb = "addressed-by-fix"
	// AddressedByValidReply replies and resolves.
	AddressedByValidReply Verb = "addressed-by-valid-reply"
	// FalsePositiveOrStale replies and resolves.
	FalsePositiveOrStale Verb = "false-positive-or-stale"
	// NeedsOurPushback replies and leaves the thread open, but only when someone
	// has replied or the code has changed since we last spoke.
	NeedsOurPushback Verb = "needs-our-pushback"
)

// An Effect is what a [Verb] asks for. The zero Effect does nothing.
type Effect struct {
	// Replies says when the action's body, if it has one, is posted.
	Replies ReplyRule

	// NeedsBody makes an action without a body invalid.
	NeedsBody bool

	// NeedsNews skips the action unless someone has replied, or the code has
	// changed, since the reviewer last spoke in the thread.
	NeedsNews bool

	// Resolves and Reopens change the thread's state. At most one is set.
	Resolves, Reopens bool

	// Ends says how the thread's finding ends.
	Ends Ending

	// Decides says that the action settles the thread's state for this run, so
	// that the finding's absence from the verdict does not resolve it.
	Decides bool
}

// A ReplyRule says when an action posts its body.
type ReplyRule int

// The rules.
const (
	ReplyNever ReplyRule = iota
	ReplyAlways
	// ReplyAfterDiscussion replies only if someone else has written in the thread.
	ReplyAfterDiscussion
)

// An Ending says how an action ends a finding.
type Ending int

// The endings.
const (
	NotEnded Ending = iota
	// EndedFixed means that the code was corrected.
	EndedFixed
	// EndedConceded means that the reviewer lets the code stand.
	EndedConceded
)

var effects = map[Verb]Effect{
	Reply:                 {Replies: ReplyAlways, NeedsBody: true},
	Resolve:               {Replies: ReplyAlways, Resolves: true, Ends: EndedConceded, Decides: true},
	Reopen:                {Replies: ReplyAlways, Reopens: true, Decides: true},
	Leave:                 {Decides: true},
	AddressedByFix:        {Replies: ReplyAfterDiscussion, Resolves: true, Ends: EndedFixed, Decides: true},
	AddressedByValidReply: {Replies: ReplyAlways, NeedsBody: true, Resolves: true, Ends: EndedConceded, Decides: true},
	FalsePositiveOrStale:  {Replies: ReplyAlways, NeedsBody: true, Resolves: true, Ends: EndedConceded, Decides: true},
	NeedsOurPushback:      {Replies: ReplyAlways, NeedsBody: true, NeedsNews: true, Decides: true},
}

// Effect returns what v asks for. An unknown verb asks for nothing.
func (v Verb) Effect() Effect { return effects[v] }
