package corpus

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"testing"
)

// Recorded returns a file of the corpus's replies from real forges.
func Recorded(t testing.TB, name string) []byte {
	t.Helper()
	content, err := os.ReadFile(Path(t, "recorded/"+name))
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// OnlyRecordedFields returns a fake's JSON reply without the fields that a real
// reply to the same call lacks. A provider that makes the same of both versions
// relies on nothing that the fake made up.
func OnlyRecordedFields(t testing.TB, fake, recorded []byte) []byte {
	t.Helper()
	reply := decode(t, fake)
	prune(reply, []any{decode(t, recorded)})
	pruned, err := json.Marshal(reply)
	if err != nil {
		t.Fatal(err)
	}
	return pruned
}

func decode(t testing.TB, text []byte) (value any) {
	t.Helper()
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		t.Fatalf("%v in %q", err, text)
	}
	return value
}

// prune deletes the fields that none of the examples has. Every item of a
// recorded list is an example for every item of the fake's.
func prune(value any, examples []any) {
	switch v := value.(type) {
	case []any:
		var items []any
		for _, example := range examples {
			list, _ := example.([]any)
			items = append(items, list...)
		}
		for _, item := range v {
			prune(item, items)
		}
	case map[string]any:
		maps.DeleteFunc(v, func(name string, field any) bool {
			var fields []any
			for _, example := range examples {
				object, _ := example.(map[string]any)
				if found, ok := object[name]; ok {
					fields = append(fields, found)
				}
			}
			prune(field, fields)
			return len(fields) == 0
		})
	}
}
