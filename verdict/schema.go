package verdict

import (
	"bytes"
	_ "embed" // For the schema.
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/reviewpost/reviewpost/verdict/internal/tree"
)

//go:embed schema.json
var schema string

// Schema returns the JSON Schema of the native format, for checking files. It
// allows no unknown keys, and an optional key may be null or absent, which mean
// the same.
func Schema() []byte { return []byte(schema) }

// ModelSchema returns the JSON Schema for a model's structured output, which
// [Parse] reads. Every key is required, as strict modes demand, and the model
// writes null for what it has nothing to say about.
//
// It is [Schema] without the keys that a model could only invent: tool, run_id,
// head_sha, base_sha and failure, and a finding's id, rule, help_url, fingerprint and
// tags. The host sets [Verdict.HeadSHA] to the commit that it showed the model.
func ModelSchema() []byte {
	d, _ := tree.Load(schema, settingsOf(nil).limits) // The embedded schema is valid,
	var out bytes.Buffer
	_ = json.Indent(&out, []byte(forModel(d.Root())), "", "  ") // and so is any part of it.
	return out.Bytes()
}

var hostKeys = []string{"tool", "run_id", "head_sha", "base_sha", "failure", "id", "rule", "help_url", "fingerprint", "tags"}

// forModel rewrites a schema as text, which keeps the order of the keys: a model
// writes them in that order, and so decides after it has reasoned.
func forModel(node tree.Value) string {
	var names, properties []string
	for name, property := range node.Get("properties").Object().Unused() {
		if !slices.Contains(hostKeys, name) {
			names = append(names, strconv.Quote(name))
			properties = append(properties, strconv.Quote(name)+":"+forModel(property))
		}
	}
	var members []string
	for keyword, v := range node.Object().Unused() {
		text := v.JSON()
		switch keyword {
		case "items":
			text = forModel(v)
		case "properties":
			text = "{" + strings.Join(properties, ",") + "}"
		case "required":
			text = "[" + strings.Join(names, ",") + "]"
		}
		members = append(members, strconv.Quote(keyword)+":"+text)
	}
	return "{" + strings.Join(members, ",") + "}"
}
