package contract_test

import (
	"bytes"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/reviewpost/reviewpost/verdict"
)

func checkSchema(t *testing.T, schema []byte, input string) error {
	t.Helper()
	doc, err := jsonschema.UnmarshalJSON(bytes.NewReader(schema))
	if err != nil {
		t.Fatal(err)
	}
	c := jsonschema.NewCompiler()
	if err := c.AddResource("urn:verdict", doc); err != nil {
		t.Fatal(err)
	}
	instance, err := jsonschema.UnmarshalJSON(strings.NewReader(input))
	if err != nil {
		t.Fatal(err)
	}
	return c.MustCompile("urn:verdict").Validate(instance)
}

func TestTheVerdictSchemaChecksFiles(t *testing.T) {
	native, err := os.ReadFile("../../verdict/testdata/native.json")
	if err != nil {
		t.Fatal(err)
	}
	if err := checkSchema(t, verdict.Schema(), string(native)); err != nil {
		t.Error(err)
	}
	for _, bad := range []string{`{"findings": [{}]}`, `{"format": "sarif"}`, `{"head_sha": "main"}`} {
		if checkSchema(t, verdict.Schema(), bad) == nil {
			t.Errorf("the schema allows %s", bad)
		}
	}
}

func TestTheModelSchemaChecksAnswers(t *testing.T) {
	const clean = `{"findings": [], "actions": null, "summary": null, "decision": null`
	if err := checkSchema(t, verdict.ModelSchema(), clean+`}`); err != nil {
		t.Error(err)
	}
	if checkSchema(t, verdict.ModelSchema(), clean+`, "tool": "me"}`) == nil {
		t.Error("a model may name the bot")
	}
}

func TestTheModelSchemaTakesNullForWhatIsAbsent(t *testing.T) {
	type node struct {
		Required   []string
		Items      *node
		Properties map[string]node
	}
	var root node
	if err := json.Unmarshal(verdict.ModelSchema(), &root); err != nil {
		t.Fatal(err)
	}
	fill := func(n *node, given map[string]any) map[string]any {
		all := map[string]any{}
		for _, key := range n.Required {
			all[key] = given[key]
		}
		return all
	}
	answer, err := json.Marshal(fill(&root, map[string]any{
		"findings": []any{fill(root.Properties["findings"].Items, map[string]any{"body": "x"})},
		"actions":  []any{fill(root.Properties["actions"].Items, map[string]any{"thread": "1", "do": "leave"})},
	}))
	if err != nil {
		t.Fatal(err)
	}
	if err := checkSchema(t, verdict.ModelSchema(), string(answer)); err != nil {
		t.Error(err)
	}
}
