package verdict

import (
	_ "embed" // For the schema.
	"encoding/json"
	"slices"
)

//go:embed schema.json
var schema string

// Schema returns the JSON Schema of the native format. It allows no unknown
// keys, and an optional key may be null or absent, which mean the same. Use it
// to check files, or for a model's structured output.
func Schema() []byte { return []byte(schema) }

// StrictSchema is [Schema] with every key required, for model APIs that demand
// that. The model then writes null for what it would have left out.
func StrictSchema() []byte {
	d, _ := load(Schema(), limitsOf(nil)) // The embedded schema is valid.
	text := d.text
	// Editing the text keeps the order of the keys, in which a model writes them.
	// Each list stands after the objects nested in it, so this works backwards.
	root := d.root()
	for _, o := range []value{root, root.get("properties").get("actions").get("items"), root.get("properties").get("findings").get("items")} {
		var keys []string
		for key := range o.get("properties").object().unused() {
			keys = append(keys, key)
		}
		all, _ := json.Marshal(keys) // Strings always marshal.
		required := o.get("required")
		text = slices.Concat(text[:required.offset], all, text[required.offset+len(required.raw):])
	}
	return text
}
