package verdict

// An Action is what the reviewer wants done about one existing thread.
type Action struct {
	// Thread is the id of the thread, or of any comment in it.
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
