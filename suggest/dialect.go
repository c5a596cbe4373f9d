package suggest

import "github.com/reviewpost/reviewpost/internal/dialect"

// A Dialect is the way in which a forge applies a suggestion fence.
type Dialect = dialect.Dialect

// The dialects.
const (
	// None shows a fence as ordinary code.
	None = dialect.None
	// GitHub replaces the whole lines that the thread covers.
	GitHub = dialect.GitHub
	// GitLab replaces the whole lines that the fence's label counts off from
	// the thread's last line, as in "suggestion:-3+0".
	GitLab = dialect.GitLab
	// AzureDevOps replaces the characters that the thread covers, which leave
	// out the last line's ending.
	AzureDevOps = dialect.AzureDevOps
)
