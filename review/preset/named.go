package preset

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/review"
)

var defaults = map[string]func() (review.Option, error){
	"adk":       func() (review.Option, error) { return ADK(ADKConfig{}), nil },
	"dual":      func() (review.Option, error) { return Dual(DualConfig{}) },
	"graded":    func() (review.Option, error) { return Graded(GradedConfig{}), nil },
	"plain":     func() (review.Option, error) { return Plain(), nil },
	"workbench": func() (review.Option, error) { return Workbench(WorkbenchConfig{}) },
}

// Names lists the presets, sorted.
func Names() []string { return slices.Sorted(maps.Keys(defaults)) }

// Named returns the preset of that name, with its defaults.
func Named(name string) (review.Option, error) {
	preset, ok := defaults[name]
	if !ok {
		return nil, refuse(review.ReasonInvalidArgument, "no preset is named %q; there are %s", name, strings.Join(Names(), ", "))
	}
	return preset()
}

func refuse(reason review.Reason, format string, args ...any) error {
	return &review.Error{Reason: reason, Message: fmt.Sprintf(format, args...)}
}
