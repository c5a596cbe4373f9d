package tree_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/reviewpost/reviewpost/verdict/internal/tree"
)

var limits = tree.Limits{InputBytes: 1000, Findings: 10, Depth: 5, TextBytes: 20}

func load(t *testing.T, input string) *tree.Document {
	t.Helper()
	d, err := tree.Load(input, limits)
	if err != nil {
		t.Fatalf("Load(%q): %+v", input, err)
	}
	return d
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestJSONAndYAMLGiveTheSameValues(t *testing.T) {
	for _, input := range []string{
		`{"startLine": "12", "id": 7, "on": true, "tags": ["a", "\u00e9"], "size": "Extra Large"}`,
		"```yaml\nStart-Line: 12.0\nid: 7\non: yes\ntags: [a, é]\nsize: extra_large\n```",
	} {
		d := load(t, input)
		o := d.Root().Object()
		equal(t, []any{
			o.Get("start_line").Int(), o.Get("name", "id").Name(), o.Get("on").Bool(), o.Get("tags").Texts(),
			tree.Enum(o.Get("size"), []string{"small", "extra-large"}), o.Get("absent").Get("deeper").Present(), d.Err(),
		}, []any{12, "7", true, []string{"a", "é"}, "extra-large", false, (*tree.Error)(nil)})
	}
}

func TestProblemsHaveTheirPlaceAndComeInTheOrderOfTheInput(t *testing.T) {
	for _, input := range []string{"{\"rows\": [\n  {\"colour\": 1, \"size\": []}]}", "rows:\n- {colour:   1, size:   []}"} {
		d := load(t, input)
		row := d.Root().Get("rows").First().Object()
		row.Get("size").Int()
		row.Get("color")
		row.RefuseLookalikes(nil)
		equal(t, d.Err(), &tree.Error{Problems: []tree.Problem{
			{Path: "rows[0].colour", Line: 2, Column: 14, Message: `unknown key; did you mean "color"?`},
			{Path: "rows[0].size", Line: 2, Column: 25, Message: "want a whole number; got a list"},
		}})
	}
}

func TestAStrictDocumentMakesNoAllowances(t *testing.T) {
	d := load(t, `{"Line": 1, "round": "2"}`)
	d.Strict = true
	o := d.Root().Object()
	equal(t, []any{o.Has("line"), o.Get("round").Int(), len(d.Err().Problems)}, []any{false, 0, 1})
}

func TestALimitStopsTheReading(t *testing.T) {
	d := load(t, `["short", "longer than twenty bytes", "unread"]`)
	equal(t, d.Root().Texts(), []string{"short", ""})
	equal(t, []any{d.Stopped(), d.Err().OverLimit, len(slices.Collect(d.Root().Items()))}, []any{true, true, 0})
}

func TestCutOff(t *testing.T) {
	for input, want := range map[string]bool{
		"a: 1\nb:":          true,
		"a:\n- b: |\n":      true,
		"a:\n-":             true,
		"a: |\n  ~~~\n  x":  true,
		"a:\nb: 1":          false,
		"a: null":           false,
		"a: []":             false,
		"a: &x 1\nb: *x":    false,
		`{"a": "~~~\n  x"}`: false,
		"":                  false,
	} {
		equal(t, []any{input, load(t, input).CutOff() != ""}, []any{input, want})
	}
}
