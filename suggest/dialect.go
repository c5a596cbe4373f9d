package suggest

// A Dialect is the way in which a forge applies a suggestion fence.
type Dialect int

// The dialects.
const (
	// None shows a fence as ordinary code.
	None Dialect = iota
	// GitHub replaces the whole lines that the thread covers.
	GitHub
	// GitLab replaces the whole lines that the fence's label counts off from
	// the thread's last line, as in "suggestion:-3+0".
	GitLab
	// AzureDevOps replaces the characters that the thread covers, which leave
	// out the last line's ending.
	AzureDevOps
)
