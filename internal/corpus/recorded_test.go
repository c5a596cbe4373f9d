package corpus_test

import (
	"testing"

	"github.com/reviewpost/reviewpost/internal/corpus"
)

func TestOnlyRecordedFields(t *testing.T) {
	const (
		fake     = `{"id": 9007199254740993, "madeUp": 1, "line": 2, "list": [{"a": 1, "b": {"c": 2, "d": 3}, "e": 4}]}`
		recorded = `{"id": 1, "line": null, "real": 1, "list": [{"a": 0}, {"b": {"c": 0}}]}`
		want     = `{"id":9007199254740993,"line":2,"list":[{"a":1,"b":{"c":2}}]}`
	)
	if got := corpus.OnlyRecordedFields(t, []byte(fake), []byte(recorded)); string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
