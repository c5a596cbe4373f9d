package preset

import (
	"fmt"
	"strings"

	"github.com/reviewpost/reviewpost/review"
)

// Names lists the presets, sorted.
func Names() []string { return []string{"adk", "dual", "graded", "plain", "workbench"} }

// Named returns the preset of that name, with its defaults.
func Named(name string) (review.Option, error) {
	switch name {
	case "adk":
		return ADK(ADKConfig{}), nil
	case "dual":
		return Dual(DualConfig{})
	case "graded":
		return Graded(GradedConfig{}), nil
	case "plain":
		return Plain(), nil
	case "workbench":
		return Workbench(WorkbenchConfig{})
	}
	return nil, refuse(review.ReasonInvalidArgument, "no preset is named %q; there are %s", name, strings.Join(Names(), ", "))
}

func refuse(reason review.Reason, format string, args ...any) error {
	return &review.Error{Reason: reason, Message: fmt.Sprintf(format, args...)}
}
