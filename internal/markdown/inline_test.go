package markdown

import (
	"regexp"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/internal/corpus"
)

func TestDefuseLine(t *testing.T) {
	for text, want := range map[string]string{
		"Check ´err´ in *every* **case**":  "Check ´err´ in *every* **case**",
		"a[0] of snake_case":               "a[0] of snake_case",
		" two\r\nlines @a ":                "two lines @¦a",
		"a | ´b || c´":                     `a \| ´b ´\|\|´ c´`,
		"**open *ptr ´":                    `\*\*open \*ptr \´`,
		"a](https://x.example) [":          `a\](https://x.example) \[`,
		`C:\`:                              "C:&bsol;",
		"# not a heading #":                "¦# not a heading #¦",
		"As https://github.com/o/r/pull/1": "As ´https://github.com/o/r/pull/1´",
		"/close":                           "¦/close",
	} {
		if got := DefuseLine(spelled(text), Policy{}); got != spelled(want) {
			t.Errorf("DefuseLine(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestCleanLinesDoNotAllocate(t *testing.T) {
	const title = "Check `err` in *every* case"
	if n := testing.AllocsPerRun(5, func() { DefuseLine(title, Policy{}); Escape("no-unused-vars") }); n > 0 && !corpus.UnderRaceDetector() {
		t.Errorf("allocates %v times", n)
	}
}

var surroundings = map[string]*regexp.Regexp{
	"**a § b**":              regexp.MustCompile(`^<p><strong>a .* b</strong></p>\n$`),
	"### a §":                regexp.MustCompile(`^<h3>a.*</h3>\n$`),
	"[a § b](/to)":           regexp.MustCompile(`^<p><a href="/to">a .* b</a></p>\n$`),
	"|x|y|\n|-|-|\n|§|last|": regexp.MustCompile(`\n<td>.*</td>\n<td>last</td>\n</tr>\n</tbody>\n</table>\n$`),
}

// checkLine checks that each one-line form of text stays where it is put.
func checkLine(t *testing.T, text string, p Policy) {
	t.Helper()
	line := DefuseLine(text, p)
	if again := DefuseLine(line, p); again != line {
		t.Fatalf("DefuseLine(%q) = %q, and then %q", text, line, again)
	}
	for _, line := range []string{line, Escape(text), CodeSpan(text)} {
		checkInert(t, line, p)
		for around, want := range surroundings {
			if page := render(t, strings.Replace(around, "§", line, 1)); !want.MatchString(page) || !isBalanced(page) {
				t.Fatalf("%q, from %q, breaks out of %q:\n%s", line, text, around, page)
			}
		}
	}
}

func TestOneLineFormsStayInPlace(t *testing.T) {
	for _, text := range jumbles(300) {
		for _, p := range policies {
			checkLine(t, text, p)
		}
	}
}

func TestEscapeAndCodeSpanShowTextLiterally(t *testing.T) {
	for _, text := range append(jumbles(500), "pkg/__init__.py", "a:b:c", strings.Repeat("`", 100)) {
		text = strings.TrimSpace(strings.ReplaceAll(oneLine(text), "\f", " "))
		for _, line := range []string{Escape(text), CodeSpan(text)} {
			if got := visible(t, line); got != text {
				t.Errorf("%q reads %q, want %q", line, got, text)
			}
		}
	}
}

func TestEscapeLeavesPlainNamesAlone(t *testing.T) {
	for _, name := range []string{"no-unused-vars", "go/sql_injection", "std::vector::at", "Q&A (v1.2)"} {
		if got := Escape(name); got != name {
			t.Errorf("Escape(%q) = %q", name, got)
		}
	}
}
