package verdict

import (
	"cmp"

	"github.com/reviewpost/reviewpost/verdict/internal/tree"
)

// Limits bound the input. A zero field means its default.
type Limits struct {
	// InputBytes is the size of the input. The default is 64 MiB.
	InputBytes int

	// Findings is the number of findings, and of actions. The default is 50,000.
	Findings int

	// Depth is how deep lists and mappings nest. The default is 200.
	Depth int

	// TextBytes is the size of all the text of one finding, of one action, or of
	// the verdict's own fields. The default is 1 MiB.
	TextBytes int
}

func (l Limits) withDefaults() tree.Limits {
	return tree.Limits{
		InputBytes: cmp.Or(l.InputBytes, 64<<20),
		Findings:   cmp.Or(l.Findings, 50_000),
		Depth:      cmp.Or(l.Depth, 200),
		TextBytes:  cmp.Or(l.TextBytes, 1<<20),
	}
}
