package verdict_test

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/verdict"
)

type schemaNode struct {
	Type       any
	Enum       []*string
	Items      *schemaNode
	Properties map[string]*schemaNode
	Required   []string
}

func decodeSchema(t *testing.T, data []byte) (root, finding, action *schemaNode) {
	t.Helper()
	if err := json.Unmarshal(data, &root); err != nil {
		t.Fatal(err)
	}
	return root, root.Properties["findings"].Items, root.Properties["actions"].Items
}

func TestSchemaMatchesTheGoTypes(t *testing.T) {
	notInput := []string{
		"format", "linter", "summary_only", "tools", "source", "sources", "notes", "analyses", "dual", "graded", "adk",
		"snippet", "fatal", "secret", "analysis", "edits", "suppressed", "labels",
	}
	names := map[reflect.Kind]string{
		reflect.String: "string", reflect.Pointer: "string", reflect.Int: "integer", reflect.Bool: "boolean", reflect.Slice: "array",
	}
	root, finding, action := decodeSchema(t, verdict.Schema())
	for node, typ := range map[*schemaNode]reflect.Type{
		root: reflect.TypeFor[verdict.Verdict](), finding: reflect.TypeFor[verdict.Finding](), action: reflect.TypeFor[verdict.Action](),
	} {
		got, want := map[string]any{}, map[string]any{}
		for key, property := range node.Properties {
			got[key] = property.Type
		}
		for field := range typ.Fields() {
			key, _, optional := strings.Cut(field.Tag.Get("json"), ",")
			equal(t, slices.Contains(node.Required, key), !optional)
			switch name := names[field.Type.Kind()]; {
			case slices.Contains(notInput, key), key == "tool" && node == finding:
			case optional:
				want[key] = []any{name, "null"}
			default:
				want[key] = name
			}
		}
		equal(t, got, want)
	}
}

// The reader's complaint lists the words that it takes.
func TestSchemaHasTheReadersWords(t *testing.T) {
	root, finding, action := decodeSchema(t, verdict.Schema())
	for input, node := range map[string]*schemaNode{
		`{decision: x, findings: [a]}`: root.Properties["decision"],
		`[{severity: x, body: a}]`:     finding.Properties["severity"],
		`[{kind: x, body: a}]`:         finding.Properties["kind"],
		`[{insert: x, body: a}]`:       finding.Properties["insert"],
		`actions: [{do: x}]`:           action.Properties["do"],
	} {
		var words []string
		for _, word := range node.Enum {
			if word != nil {
				words = append(words, *word)
			}
		}
		if got, want := complaints(input), "want one of "+strings.Join(words, ", ")+";"; !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", input, got, want)
		}
	}
}

func TestAModelsNullsMeanAbsent(t *testing.T) {
	fill := func(node *schemaNode, given map[string]any) map[string]any {
		equal(t, slices.Sorted(slices.Values(node.Required)), slices.Sorted(maps.Keys(node.Properties)))
		all := map[string]any{}
		for _, key := range node.Required {
			all[key] = given[key]
		}
		return all
	}
	root, finding, action := decodeSchema(t, verdict.ModelSchema())
	answer, err := json.Marshal(fill(root, map[string]any{
		"findings": []any{fill(finding, map[string]any{"body": "x"})},
		"actions":  []any{fill(action, map[string]any{"thread": "1", "do": "leave"})},
	}))
	if err != nil {
		t.Fatal(err)
	}
	equal(t, parse(t, string(answer)), parse(t, `{findings: [{body: x}], actions: [{thread: 1, do: leave}]}`))
}

func TestAModelIsAskedOnlyForWhatItCanKnow(t *testing.T) {
	root, finding, action := decodeSchema(t, verdict.ModelSchema())
	equal(t, root.Required, []string{"findings", "actions", "summary", "decision"})
	equal(t, finding.Required, []string{
		"path", "start_line", "line", "side", "quote", "same_as", "title", "body", "impact", "advice", "replacement", "insert",
		"kind", "severity", "blocker", "general", "category", "group",
	})
	equal(t, action.Required, []string{"thread", "do", "body"})
}

func TestStillPendingIsReadAsLeave(t *testing.T) {
	equal(t, parse(t, `actions: [{thread: 1, do: still-pending}]`).Actions, []verdict.Action{{Thread: "1", Do: verdict.Leave}})
}
