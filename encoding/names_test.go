package encoding

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"
)

// displayNames returns names of countries and languages, in every language that
// Unicode's CLDR has them in. They are real text, and as short as text gets.
func displayNames() []string {
	names := map[string]bool{}
	for _, in := range display.Supported.Tags() {
		for tag := range strings.FieldsSeq("de-AT fr-CI es-MX pt-ST tr-TR cs-CZ sv-AX zh-CN ar-EG vi-VN el-GR is-IS") {
			region, _ := language.MustParse(tag).Region()
			base, _ := language.MustParse(tag).Base()
			if regions := display.Regions(in); regions != nil {
				names[regions.Name(region)] = true
			}
			if languages := display.Languages(in); languages != nil {
				names[languages.Name(base)] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(names)), isASCII)
}

func TestDisplayNamesWhoseNoBreakSpaceBecameASpace(t *testing.T) {
	repaired, all := 0, 0
	for _, name := range displayNames() {
		if garbled := windows(name); strings.Contains(garbled, "\u00a0") {
			all++
			if got, _ := Repair(strings.ReplaceAll(garbled, "\u00a0", " ")); got == name {
				repaired++
			}
		}
	}
	t.Logf("%d of %d repaired", repaired, all)
	if all < 100 || repaired*100 < all*90 {
		t.Error("want 90% of at least 100")
	}
}

func TestDisplayNames(t *testing.T) {
	names := displayNames()
	if len(names) < 2000 {
		t.Fatalf("only %d names", len(names))
	}
	for _, name := range names {
		upper := strings.ToUpper(name)
		for _, text := range []string{name, upper, "“" + upper + "”", "«\u00a0" + name + "…\u00a0»", upper + "’s"} {
			if subs := Find(text); subs != nil {
				t.Errorf("Find(%q) = %q", text, subs)
			}
		}
	}
	for _, table := range tables {
		repaired := 0
		for _, name := range names {
			if got, _ := Repair(misread(name, table)); got == name {
				repaired++
			}
		}
		t.Logf("%s: %d of %d repaired", table, repaired, len(names))
		if repaired*100 < len(names)*85 {
			t.Errorf("%s: want 85%%", table)
		}
	}
}
