package patch

import (
	"slices"
	"testing"
)

func TestTheClosestFilesArePairedAsRenames(t *testing.T) {
	const old = "1\n2\n3\n4\n"
	for name, tc := range map[string]struct {
		a, b string
		want []string
	}{
		"moved beside a near copy":  {"1\n2\n3\nx\n", old, []string{">a", "old>b"}},
		"edited beside a far copy":  {"1\n2\nx\ny\n", "1\n2\n3\nx\n", []string{">a", "old>b"}},
		"moved beside a whole copy": {old, old, []string{"old>a", ">b"}},
		"less than half in common":  {"1\nx\ny\nz\n", "", []string{">a", ">b", "old>"}},
	} {
		var got []string
		for _, c := range PairRenames([]Change{{NewPath: "a", New: []byte(tc.a)}, {NewPath: "b", New: []byte(tc.b)}, {OldPath: "old", Old: []byte(old)}}) {
			got = append(got, c.OldPath+">"+c.NewPath)
		}
		if !slices.Equal(got, tc.want) {
			t.Errorf("%s: got %q, want %q", name, got, tc.want)
		}
	}
}
