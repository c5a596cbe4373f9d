// Package preset holds five review workflows, each as one [review.Option].
package preset

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/review"
)

var defaults = map[string]func() review.Option{
	"adk":       func() review.Option { return review.WithSummary(review.SummaryIfNeeded) },
	"dual":      func() review.Option { return review.Options(review.WithSummary(review.SummaryInReview), review.WithStrictBase(), review.WithASCII(), review.WithMaxThreads(50)) },
	"graded":    func() review.Option { return review.WithSummary(review.SummaryAsReply) },
	"plain":     func() review.Option { return review.WithSummary(review.SummaryIfNeeded) },
	"workbench": func() review.Option { return review.Options(review.WithSummary(review.SummaryInReview), review.WithThumbsUp()) },
}

// Names lists the presets, sorted.
func Names() []string { return slices.Sorted(maps.Keys(defaults)) }

// Named returns the preset of that name, with its defaults.
func Named(name string) (review.Option, error) {
	preset, ok := defaults[name]
	if !ok {
		return nil, fmt.Errorf("no preset is named %q; these are: %s", name, strings.Join(Names(), ", "))
	}
	return preset(), nil
}
