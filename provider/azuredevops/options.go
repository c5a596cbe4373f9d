package azuredevops

// A ThreadStatus is where a thread stands. [Active] and [Pending] are open, and
// block a merge under the comment-resolution policy. The others count as resolved.
type ThreadStatus string

// The statuses of a thread.
const (
	Active   ThreadStatus = "active"
	Pending  ThreadStatus = "pending"
	Fixed    ThreadStatus = "fixed"
	WontFix  ThreadStatus = "wontFix"
	ByDesign ThreadStatus = "byDesign"
	Closed   ThreadStatus = "closed"
)

func (s ThreadStatus) open() bool { return s == Active || s == Pending }

func (s ThreadStatus) resolved() bool {
	return s == Fixed || s == WontFix || s == ByDesign || s == Closed
}

// An Option changes a default of [New].
type Option func(*Provider)

// WithInformationalStatus sets the status in which summaries, praise and other
// threads that ask for nothing start. The default is [Closed].
func WithInformationalStatus(s ThreadStatus) Option {
	return func(p *Provider) { p.informationalStatus = s }
}

// WithFindingStatus sets the status in which the threads of findings start. The
// default is [Active]. Under a status that counts as resolved, later runs take
// those threads for ones that a person has resolved.
func WithFindingStatus(s ThreadStatus) Option {
	return func(p *Provider) { p.findingStatus = s }
}
