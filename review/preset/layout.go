package preset

import (
	"context"
	_ "embed"
	"regexp"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

//go:embed layouts/shared.tmpl
var sharedLayout string

func withLayout(text string) review.Option {
	return review.Options(review.WithTemplates(sharedLayout), review.WithTemplates(text))
}

// matchingWithout compares findings with what earlier comments say, and not with
// the layout around it.
func matchingWithout(layout *regexp.Regexp, match dedup.Matcher) review.Option {
	return review.WithMatcher(func(ctx context.Context, findings, earlier []dedup.Item) ([]int, error) {
		earlier = slices.Clone(earlier)
		for i := range earlier {
			earlier[i].Body = layout.ReplaceAllString(earlier[i].Body, "")
		}
		return match(ctx, findings, earlier)
	})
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
