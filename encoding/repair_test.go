package encoding

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/charmap"

	"github.com/reviewpost/reviewpost/internal/corpus"
)

// misread returns text as a program shows it that takes UTF-8 for table.
func misread(text string, table *charmap.Charmap) string {
	var out strings.Builder
	for _, b := range []byte(text) {
		r := table.DecodeByte(b)
		if r == utf8.RuneError {
			r = rune(b)
		}
		out.WriteRune(r)
	}
	return out.String()
}

var tables = []*charmap.Charmap{
	charmap.Windows1252, charmap.ISO8859_1, charmap.CodePage437, charmap.CodePage850,
	charmap.Windows1250, charmap.Windows1251, charmap.Macintosh,
}

func windows(text string) string { return misread(text, charmap.Windows1252) }

func lines(t testing.TB, name string) []string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(data)), "\n")
}

func TestRepairReportsWhatItReplaced(t *testing.T) {
	quote, arrow, twice := windows("’"), misread("→", charmap.CodePage437), windows(windows("é"))
	got, subs := Repair("don" + quote + "t go a " + arrow + " b in São Tomé, caf" + twice)
	if want := "don’t go a → b in São Tomé, café"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	want := []Substitution{{quote, "’", "windows-1252"}, {arrow, "→", "cp437"}, {twice, "é", "windows-1252"}}
	if diff := cmp.Diff(want, subs); diff != "" {
		t.Error(diff)
	}
}

func TestRepairReadsASpaceAsALostNoBreakSpace(t *testing.T) {
	for _, garbled := range []string{"voil\u00c3  tout", "voil\u00c3 tout"} {
		if got, _ := Repair(garbled); got != "voilà tout" {
			t.Errorf("Repair(%q) = %q", garbled, got)
		}
	}
}

func TestCorrectTextIsLeftAloneWithoutAllocating(t *testing.T) {
	for _, line := range append(lines(t, "testdata/sentences.txt"), lines(t, "testdata/lookalikes.txt")...) {
		spaced := strings.ReplaceAll(line, " ", "\u00a0")
		for _, text := range []string{line, strings.ToUpper(line), spaced, strings.ToUpper(spaced)} {
			for _, text := range append(strings.Split(text, " "), text) {
				if got, subs := Repair(text); got != text || subs != nil {
					t.Errorf("Repair(%q) = %q", text, got)
				}
			}
		}
		if n := testing.AllocsPerRun(1, func() { Repair(line); RepairMarkdown(line) }); n > 0 {
			t.Errorf("repairing %q allocates %v times", line, n)
		}
	}
}

func TestRepairRate(t *testing.T) {
	sentences := lines(t, "testdata/sentences.txt")
	for _, c := range []struct {
		name    string
		garble  func(string, *charmap.Charmap) string
		percent int
	}{
		{"whole", misread, 97},
		{"twice", func(s string, table *charmap.Charmap) string { return misread(misread(s, table), table) }, 95},
		{"then as Windows-1252", func(s string, table *charmap.Charmap) string { return windows(misread(s, table)) }, 95},
		{"second half", func(s string, table *charmap.Charmap) string {
			words := strings.SplitAfter(s, " ")
			return strings.Join(words[:len(words)/2], "") + misread(strings.Join(words[len(words)/2:], ""), table)
		}, 85},
	} {
		repaired, all := 0, len(sentences)*len(tables)
		for _, sentence := range sentences {
			for _, table := range tables {
				if checkRepair(t, c.garble(sentence, table)) == sentence {
					repaired++
				}
			}
		}
		t.Logf("%s: %d of %d repaired", c.name, repaired, all)
		if repaired*100 < all*c.percent {
			t.Errorf("%s: want %d%%", c.name, c.percent)
		}
	}
}

// checkRepair checks what holds for every input, and returns the repaired text.
func checkRepair(t *testing.T, text string) string {
	t.Helper()
	got, subs := Repair(text)
	if again, _ := Repair(got); again != got {
		t.Fatalf("Repair(%q) = %q, and then %q", text, got, again)
	}
	if utf8.ValidString(text) && !utf8.ValidString(got) || (got == text) != (subs == nil) {
		t.Fatalf("Repair(%q) = %q, %q", text, got, subs)
	}
	size := len(text)
	for _, sub := range subs {
		if !strings.Contains(text, sub.From) || !strings.Contains(got, sub.To) {
			t.Fatalf("Repair(%q) = %q reports %q", text, got, sub)
		}
		size += len(sub.To) - len(sub.From)
	}
	if size != len(got) {
		t.Fatalf("Repair(%q) = %q reports only %q", text, got, subs)
	}
	return got
}

func TestRepairLeavesQuotedMojibakeAlone(t *testing.T) {
	text := "The page shows " + windows("é") + " where it should show é."
	if got, _ := Repair(text); got != text {
		t.Errorf("got %q", got)
	}
}

func TestRepairGivesUpOnEndlessLayers(t *testing.T) {
	text := "a\u00c3" + strings.Repeat("\u0083", 1000)
	if got := checkRepair(t, text); got != text {
		t.Errorf("got %q", got)
	}
}

func TestRepairMarkdownLeavesCodeAlone(t *testing.T) {
	bad := windows("don’t")
	code := " `" + bad + "`\n\n    " + bad + "\n\n```\n" + bad + "\n```\n"
	if got, subs := RepairMarkdown(bad + code + bad); got != "don’t"+code+"don’t" || len(subs) != 2 {
		t.Errorf("got %q, %q", got, subs)
	}
}

func TestPublicCases(t *testing.T) {
	repaired, garbled := 0, 0
	for _, name := range []string{"in-the-wild", "language-names", "negative", "synthetic"} {
		for _, line := range lines(t, corpus.Path(t, "cases/mojibake/"+name+".jsonl")) {
			var c struct {
				Original string
				Want     string `json:"fixed_encoding"`
			}
			if err := json.Unmarshal([]byte(line), &c); err != nil {
				t.Fatal(err)
			}
			switch got := checkRepair(t, c.Original); {
			case c.Original == c.Want && got != c.Want:
				t.Errorf("Repair(%q) = %q", c.Original, got)
			case c.Original == c.Want:
			case got == c.Want:
				repaired, garbled = repaired+1, garbled+1
			default:
				garbled++
				t.Logf("Repair(%q) = %q, want %q", c.Original, got, c.Want)
			}
		}
	}
	t.Logf("%d of %d repaired", repaired, garbled)
	if repaired*100 < garbled*85 {
		t.Error("want 85%")
	}
}

func TestSourceTreesAreLeftAlone(t *testing.T) {
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	t.Run("repository", func(t *testing.T) {
		checkTree(t, "..", func(name string) bool {
			return name == ".git" || name == "testdata" || strings.HasSuffix(name, "_test.go")
		})
	})
	t.Run("Go", func(t *testing.T) {
		if testing.Short() {
			t.Skip("reads the whole Go tree")
		}
		checkTree(t, string(bytes.TrimSpace(goroot)), func(name string) bool { return name == "bin" || name == "pkg" })
	})
}

func checkTree(t *testing.T, root string, skip func(name string) bool) {
	t.Helper()
	tree, checked := os.DirFS(filepath.Clean(root)), 0
	err := fs.WalkDir(tree, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case skip(entry.Name()) && entry.IsDir():
			return fs.SkipDir
		case skip(entry.Name()) || !entry.Type().IsRegular():
			return nil
		}
		data, err := fs.ReadFile(tree, path)
		if utf8.Valid(data) {
			checked++
			if _, subs := Repair(string(data)); subs != nil {
				t.Errorf("%s: %q", path, subs[0])
			}
		}
		return err
	})
	if err != nil || checked == 0 {
		t.Fatalf("checked %d files: %v", checked, err)
	}
	t.Logf("checked %d files", checked)
}

func FuzzRepair(f *testing.F) {
	for i, sentence := range lines(f, "testdata/sentences.txt") {
		f.Add(sentence, uint8(i))
	}
	f.Fuzz(func(t *testing.T, text string, page uint8) {
		checkRepair(t, text)
		checkRepair(t, misread(text, tables[int(page)%len(tables)]))
	})
}
