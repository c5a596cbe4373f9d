package encoding

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"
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
	charmap.Windows1253, charmap.Windows1254, charmap.Windows1257, charmap.ISO8859_2,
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

func TestRepairMends(t *testing.T) {
	latin1 := func(text string) string { return misread(text, charmap.ISO8859_1) }
	blanked := func(text string) string { return strings.ReplaceAll(text, "\u00a0", " ") }
	for kind, cases := range map[string]map[string]string{
		"one character in a short text": {
			"la CÃ´te": "la Côte", "ESPAÃ‘A": "ESPAÑA", "KÃ–LN": "KÖLN", "RÃ\u00ados": "Ríos", "SÃ³": "Só", "ÅŸablon": "şablon",
			"a â†’ b": "a → b", "ok âœ…": "ok ✅", "2Ï€": "2π", "pu├▓": "può", "PrivĂ©": "Privé", "Zreƒçe": "Zreče", "ğŸš€": "🚀",
		},
		"controls for Windows-1252": {
			"it\u0092s \u0093fine\u0094\u0085": "it’s “fine”…", "\u00805 \u0096 c\u009cur": "€5 – cœur",
			"CAF\u00c9\u0092s": "CAFÉ’s", "it’s and it\u0092s": "it’s and it’s", windows("it\u0092s"): "it’s",
			latin1("‘so’") + "\u0085": "‘so’…", latin1(latin1("don’t")): "don’t",
		},
		"surrogates one by one": {
			windows("ship \xed\xa0\xbd\xed\xba\x80 it"):                       "ship 🚀 it",
			latin1("\xed\xa0\xbd\xed\xb1\x8d\xed\xa0\xbc\xed\xbf\xbd"):        "👍🏽",
			blanked(windows("ha \xed\xa0\xbd\xed\xb8\x82")):                   "ha 😂",
			windows("don’t \xed\xa0\xbd halve \xed\xb8\x82\xed\xa0\xbd them"): "don’t " + windows("\xed\xa0\xbd halve \xed\xb8\x82\xed\xa0\xbd them"),
		},
		"a space for a no-break space": {
			"voilÃ  tout": "voilà tout", "voilÃ tout": "voilà tout", "Ã  la carte": "à la carte", "dÃ©jÃ , oui": "déjà, oui",
			"estÃ¡ Ã s ordens": "está às ordens", "mÃ u nÃ y": "màu này", "FinlÃ ndia": "Finlàndia", "la cittÃ o il mare": "la città o il mare", "lÃ m vÃ o": "làm vào",
			blanked(windows("空的 SPI 栈")): "空的 SPI 栈", "RPCÂ : non": "RPC\u00a0: non", "Done.Â Next": "Done.\u00a0Next", blanked(windows("Štýl")): "Štýl",
			blanked(windows("x ≠ y ⚠ 元素")): "x ≠ y ⚠ 元素", blanked(windows("ภาพ")): "ภาพ", blanked(windows("Россия")): "Россия",
		},
		"a lost byte": {
			"â€œyesâ€ and": "“yes” and", "Ã¢â‚¬Å“yesÃ¢â‚¬Â and": "“yes” and", "â¤ï¸ it": "â¤ï¸ it",
			"â€œyesâ€?": "“yes\ufffd", "â€œyesâ€\ufffd": "“yes\ufffd", "â€œyesâ€\x1a": "“yes\ufffd",
		},
		"doubtful stretches among sure ones": {
			windows("PÅ vägen"): "PÅ vägen", windows("NĖRA klaidų"): "NĖRA klaidų", misread("è già così", charmap.Windows1251): "è già così",
		},
		"patches": {
			"Latin-1 isnâ€™t enough": "Latin-1 isn’t enough", "Use cafÃ© instead of tea": "Use café instead of tea",
			"“hosszÃº” Ã©s isn’t": "“hosszú” és isn’t", "It’s so, but donâ€™t": "It’s so, but don’t",
			"NESTLÉ® doesnâ€™t": "NESTLÉ® doesn’t", "crÃ¨me brûlée": "crème brûlée",
			"“IRMÃ” isnâ€™t": "“IRMÃ” isn’t", "donâ€™t 3 × 4, canâ€™t": "don’t 3 × 4, can’t", "请用cafÃ©命名": "请用café命名",
		},
	} {
		for garbled, want := range cases {
			if got := checkRepair(t, garbled); got != want {
				t.Errorf("%s: Repair(%q) = %q, want %q", kind, garbled, got, want)
			}
		}
	}
}

func TestAnExampleOfGarblingIsLeftAlone(t *testing.T) {
	for _, text := range []string{
		"It renders as “cafÃ©”.", "MÃ¼ller – wrong charset", "It doesn’t decode SÃ£o",
		"Read as Latin-1, the name is JosÃ©.", "The page shows â€™ instead of an apostrophe.",
	} {
		got, _ := RepairMarkdown(text)
		if got != text || checkRepair(t, text) != text || Find(text) == nil {
			t.Errorf("%q became %q, or was not found", text, got)
		}
	}
}

func TestRepairLeavesControlsThatItCannotExplain(t *testing.T) {
	for _, text := range []string{"a\u0081b\u0085", windows("don’t \u008d"), misread("déjà\u009d vu", charmap.Macintosh)} {
		if got := checkRepair(t, text); got != text {
			t.Errorf("Repair(%q) = %q", text, got)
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
		// The race detector makes package regexp drop its pooled buffers at random.
		if n := testing.AllocsPerRun(1, func() { Repair(line); RepairMarkdown(line) }); n > 0 && !corpus.UnderRaceDetector() {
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
				garbled := c.garble(sentence, table)
				switch got := checkRepair(t, garbled); {
				case got == sentence:
					repaired++
				case got == garbled && Find(garbled) != nil:
					all-- // its halves share a word, so it reads as being about the garbling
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
	if !isSubsequence(controls(got), controls(text)) {
		t.Fatalf("Repair(%q) = %q makes a control character", text, got)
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

func controls(text string) []rune {
	return slices.DeleteFunc([]rune(text), func(r rune) bool { return !unicode.IsControl(r) })
}

func isSubsequence(part, whole []rune) bool {
	for _, r := range whole {
		if len(part) > 0 && part[0] == r {
			part = part[1:]
		}
	}
	return len(part) == 0
}

// Bytes that are mostly UTF-8, shown in changing code pages, reach what sentences do not.
func TestRepairKeepsItsPromisesOnNoise(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	changed := 0
	for range 5000 {
		var text string
		for range 1 + random.IntN(6) {
			piece := string(random.Int32N([]int32{0x80, 0xA0, 0x100, 0x500, 0x2800, 0x20000}[random.IntN(6)]))
			text += []string{"", " ", "word"}[random.IntN(3)] + piece
			if random.IntN(3) == 0 {
				text = misread(text, tables[random.IntN(len(tables))])
			}
		}
		if checkRepair(t, text) != text {
			changed++
		}
	}
	if changed < 1000 {
		t.Errorf("only %d texts were changed", changed)
	}
}

func TestRepairGivesUpOnEndlessLayers(t *testing.T) {
	text := "a\u00c3" + strings.Repeat("\u0083", 1000)
	if got := checkRepair(t, text); got != text {
		t.Errorf("got %q", got)
	}
}

func TestRepairMarkdownLeavesCodeAlone(t *testing.T) {
	bad, other := windows("don’t"), windows("café")
	code := " `" + other + "`\n\n    " + other + "\n\n```\n" + other + "\n```\n"
	if got, subs := RepairMarkdown(bad + code + bad); got != "don’t"+code+"don’t" || len(subs) != 2 {
		t.Errorf("got %q, %q", got, subs)
	}
}

func TestRepairMarkdownJudgesProseAcrossCode(t *testing.T) {
	if got, _ := RepairMarkdown(windows("PÅ `x`\r\n`y` vägen\n")); got != "PÅ `x`\r\n`y` vägen\n" {
		t.Errorf("got %q", got)
	}
}

func TestRestore(t *testing.T) {
	for _, original := range []string{"PÅ", "Users see cafÃ© instead of café", "Keep `naÃ¯ve`.", "a\u0085b — c", "le café, un café"} {
		isOriginal := func(text string) bool { return text == original }
		for _, table := range tables {
			for _, garbled := range []string{
				original, misread(original, table), windows(misread(original, table)),
				strings.Replace(original, "un café", misread("un café", table), 1),
			} {
				if got, ok := Restore(garbled, isOriginal); got != original || !ok {
					t.Errorf("Restore(%q) = %q, %t", garbled, got, ok)
				}
			}
			edited := misread(original+" Edited.", table)
			if got, ok := Restore(edited, isOriginal); got != edited || ok {
				t.Errorf("Restore(%q) = %q, %t", edited, got, ok)
			}
		}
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
	corpus.SkipUnlessExhaustive(t)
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
			// Test data has C1 controls on purpose, which nothing tells from strays.
			isStray := func(sub Substitution) bool { return sub.CodePage == "iso-8859-1" }
			if _, subs := Repair(string(data)); len(slices.DeleteFunc(subs, isStray)) > 0 {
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
	f.Add("a¬ß and p¬ç", uint8(0))
	f.Add("don’t \u008d\u0092 `é`", uint8(6))
	f.Fuzz(func(t *testing.T, text string, page uint8) {
		garbled := misread(text, tables[int(page)%len(tables)])
		if got, _ := RepairMarkdown(garbled); !isSubsequence(controls(got), controls(garbled)) {
			t.Fatalf("RepairMarkdown(%q) = %q makes a control character", garbled, got)
		}
		checkRepair(t, text)
		checkRepair(t, garbled)
	})
}
