package graphql

import (
	"fmt"
	"slices"
)

// Args are the arguments of a field. One that has the wrong type, or that the
// field never asks for, makes the document invalid.
type Args struct {
	values map[string]any
	asked  []string
	inputs []*Args
	err    error
}

func get[T any](a *Args, name string) T {
	value, given := a.values[name]
	typed, ok := value.(T)
	if given {
		a.asked = append(a.asked, name)
		if !ok {
			a.err = fmt.Errorf("argument '%s' has an invalid value", name)
		}
	}
	return typed
}

// Has reports whether the argument was given.
func (a *Args) Has(name string) bool { return a.values[name] != nil }

// String returns a string, an id or an enum, or "".
func (a *Args) String(name string) string { return get[string](a, name) }

// Int returns a number, or 0.
func (a *Args) Int(name string) int { return int(get[float64](a, name)) }

// Strings returns a list of strings, ids or enums.
func (a *Args) Strings(name string) []string {
	var list []string
	for _, item := range get[[]any](a, name) {
		text, ok := item.(string)
		if !ok {
			a.err = fmt.Errorf("argument '%s' has an invalid item", name)
		}
		list = append(list, text)
	}
	return list
}

// Input returns the fields of an input object.
func (a *Args) Input(name string) *Args {
	input := &Args{values: get[map[string]any](a, name)}
	a.inputs = append(a.inputs, input)
	return input
}

// Inputs returns the fields of each input object in a list.
func (a *Args) Inputs(name string) (list []*Args) {
	for _, item := range get[[]any](a, name) {
		values, ok := item.(map[string]any)
		if !ok {
			a.err = fmt.Errorf("argument '%s' has an invalid item", name)
		}
		list = append(list, &Args{values: values})
	}
	a.inputs = append(a.inputs, list...)
	return list
}

// SkipInput accepts an input object unread, for a field that fails before it starts.
func (a *Args) SkipInput(name string) { get[map[string]any](a, name) }

func (a *Args) check() error {
	for name := range a.values {
		if !slices.Contains(a.asked, name) {
			return fmt.Errorf("argument '%s' is not accepted", name)
		}
	}
	for _, input := range a.inputs {
		if err := input.check(); err != nil {
			return err
		}
	}
	return a.err
}
