package gitlabtest

import (
	"fmt"
	"strings"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

// applySuggestion takes the extent from the fence's label, counted from the
// thread's last line. The thread's range plays no part.
func applySuggestion(file string, t fakeforge.Thread) (string, error) {
	const farthest = 100
	s, err := fakeforge.FindSuggestion(t.Comments[0].Body)
	if err != nil {
		return "", err
	}
	var above, below int
	// A label that does not parse stands for the line alone.
	_, _ = fmt.Sscanf(s.Options, "-%d+%d", &above, &below)
	lines := strings.Count(strings.TrimSuffix(file, "\n"), "\n") + 1
	return fakeforge.ReplaceLines(file, max(t.Line-min(above, farthest), 1), min(t.Line+min(below, farthest), lines), s.Text)
}
