package graphql

import (
	"encoding/json"
	"strings"
	"testing"
)

func tree() Object {
	return Object{Types: []string{"Tree", "Node"}, Field: func(name string, args *Args) any {
		switch name {
		case "echo":
			return []any{args.String("text"), args.Int("n"), args.Strings("list"), args.Input("input").String("text")}
		case "child":
			return tree()
		case "broken":
			return &Error{Type: "NOT_FOUND", Message: "gone"}
		}
		return Unknown{}
	}}
}

const sample = `query Q($text: String!, $n: Int) {
  a: echo(text: $text, n: $n, list: [ONE, "two"], input: {text: "in"})
  child { __typename } ...More ... on Leaf { nonsense }
}
fragment More on Node { child { broken } }`

func TestRun(t *testing.T) {
	document, err := Parse(sample, map[string]any{"text": "hi"})
	if err != nil {
		t.Fatal(err)
	}
	got, err := json.Marshal(document.Run(tree()))
	const want = `{"data":{"a":["hi",0,["ONE","two"],"in"],"child":{"__typename":"Tree","broken":null}},` +
		`"errors":[{"type":"NOT_FOUND","path":["child","broken"],"message":"gone"}]}`
	if err != nil || string(got) != want {
		t.Errorf("got %s, %v\nwant %s", got, err, want)
	}
}

func TestInvalidDocumentsAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		`{ echo(`:                            "Expected",
		`{ echo } { echo }`:                  "one operation",
		`query($n: Int!) { echo(n: $n) }`:    "$n was provided no value",
		`{ echo(input: {text: $text}) }`:     "$text is not declared",
		`{ echo(n: "1") }`:                   "invalid value",
		`{ ...A } fragment A on Tree {...A}`: "uses itself",
	} {
		document, err := Parse(text, nil)
		var reply Reply
		if err != nil {
			reply = Refusal(err)
		} else {
			reply = document.Run(tree())
		}
		if reply.Data != nil || !strings.Contains(reply.Errors[0].Message, want) {
			t.Errorf("%s: got %+v, want a refusal that says %q", text, reply, want)
		}
	}
}

func FuzzRun(f *testing.F) {
	f.Add(sample)
	f.Add(`{ ...A } fragment A on Tree { child { ...A } }`)
	f.Fuzz(func(t *testing.T, text string) {
		document, err := Parse(text, map[string]any{"text": "hi"})
		if err != nil {
			return
		}
		if _, err := json.Marshal(document.Run(tree())); err != nil {
			t.Errorf("the reply to %q is not JSON: %v", text, err)
		}
	})
}
