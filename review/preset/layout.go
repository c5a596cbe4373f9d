package preset

import (
	_ "embed"
	"strings"

	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

//go:embed layouts/shared.tmpl
var sharedLayout string

func withLayout(text string) review.Option {
	return review.Options(review.WithTemplates(sharedLayout), review.WithTemplates(text))
}

// setLabel passes raw text about one finding to the layout.
func setLabel(it *review.Item, name verdict.Label, text string) {
	if it.Labels == nil {
		it.Labels = map[verdict.Label]string{}
	}
	it.Labels[name] = text
}

// brief returns text on one line, in at most n characters and an ellipsis.
func brief(text string, n int) string {
	text = strings.Join(strings.Fields(text), " ")
	for i := range text {
		if n--; n < 0 {
			return strings.TrimSpace(text[:i]) + "..."
		}
	}
	return text
}
