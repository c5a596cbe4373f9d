package suggest_test

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/internal/patch"
	"github.com/reviewpost/reviewpost/suggest"
)

// A trial is a right fix: to replaces the lines from start up to end, counted from 0.
type trial struct {
	path       string
	lines      []string
	start, end int
	to         []string
}

func (c trial) from() []string { return c.lines[c.start:c.end] }

func (c trial) content() string { return strings.Join(c.lines, "\n") + "\n" }

func (c trial) wanted() string {
	return strings.Join(slices.Concat(c.lines[:c.start], c.to, c.lines[c.end:]), "\n") + "\n"
}

// diff shows the old lines and three on each side, all as added.
func (c trial) diff(t *testing.T) *anchor.Map {
	first, last := max(0, c.start-3), min(len(c.lines), c.end+3)
	header := fmt.Sprintf("--- a/%s\n+++ b/%[1]s\n@@ -%d,0 +%d,%d @@\n", c.path, first, first+1, last-first)
	m, err := anchor.Parse([]byte(header + strings.Join(marked("+", c.lines[first:last]), "\n") + "\n"))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// added returns the diff of a new file.
func added(t testing.TB, path, content string) *anchor.Map {
	var diff bytes.Buffer
	patch.Write(&diff, patch.Change{NewPath: path, New: []byte(content)})
	m, err := anchor.Parse(diff.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	return m
}

var (
	name   = regexp.MustCompile(`\b[A-Za-z_]{4,}\b`)
	margin = regexp.MustCompile(`^[ \t]*`)
	call   = regexp.MustCompile(`^\s*(?:[\w.]+ :?= |return )([\w.]+\(.*\));?$`)
)

// newTrial renames something in up to three lines, and may add a line to them.
func newTrial(r *rand.Rand, path string, lines []string) (trial, bool) {
	c := trial{path: path, lines: lines, start: r.IntN(len(lines))}
	c.end = min(len(lines), c.start+1+r.IntN(2)*r.IntN(3))
	c.to = slices.Clone(c.from())
	i := r.IntN(len(c.to))
	names := name.FindAllStringIndex(c.to[i], -1)
	if len(names) == 0 || strings.TrimSpace(c.to[0]) == "" || strings.TrimSpace(c.to[len(c.to)-1]) == "" {
		return c, false
	}
	at := names[len(names)-1][1]
	c.to[i] = c.to[i][:at] + "2" + c.to[i][at:]
	if call.MatchString(c.to[i]) && r.IntN(2) == 0 {
		c.to = slices.Insert(c.to, i, margin.FindString(c.to[i])+"verify(input)"+strings.Repeat(";", strings.Count(c.to[i], ";")))
	}
	return c, true
}

func prefixed(lines []string, prefix func(i int) string) []string {
	out := make([]string, len(lines))
	for i, line := range lines {
		out[i] = prefix(i) + line
	}
	return out
}

func marked(mark string, lines []string) []string {
	return prefixed(lines, func(int) string { return mark })
}

func oneOf(r *rand.Rand, choices ...string) string { return choices[r.IntN(len(choices))] }

func reindented(lines []string, old, now string) []string {
	out := make([]string, len(lines))
	for i, line := range lines {
		indent := margin.FindString(line)
		if strings.ReplaceAll(indent, old, "") != "" {
			return nil
		}
		out[i] = strings.ReplaceAll(indent, old, now) + line[len(indent):]
	}
	return out
}

// slips write a trial's text as models do. One that does not apply returns nil.
var slips = map[string]func(r *rand.Rand, c trial) []string{
	"diff": func(r *rand.Rand, c trial) []string {
		pad := oneOf(r, "", "", " ")
		return slices.Concat(marked("-"+pad, c.from()), marked("+"+pad, c.to))
	},
	"diff with context": func(r *rand.Rand, c trial) []string {
		above, below := c.lines[max(0, c.start-r.IntN(3)):c.start], c.lines[c.end:min(len(c.lines), c.end+r.IntN(3))]
		return slices.Concat([]string{"@@ -1 +1 @@"}[:r.IntN(2)], marked(" ", above), marked("-", c.from()), marked("+", c.to), marked(" ", below))
	},
	"plus": func(_ *rand.Rand, c trial) []string { return marked("+", c.to) },
	"fence": func(r *rand.Rand, c trial) []string {
		return slices.Concat([]string{"```" + oneOf(r, "", "suggestion", filepath.Ext(c.path)[1:])}, c.to, []string{"```"})
	},
	"numbers": func(r *rand.Rand, c trial) []string {
		format := oneOf(r, "%d: ", "%d:", "%d | ", "%4d | ", "%6d\t", "L%d: ")
		return prefixed(c.to, func(i int) string { return fmt.Sprintf(format, c.start+1+i) })
	},
	"escapes": func(r *rand.Rand, c trial) []string {
		if len(c.to) < 2 {
			return nil
		}
		quoted := strconv.Quote(strings.Join(c.to, "\n"))
		return []string{oneOf(r, strings.Join(c.to, `\n`), quoted[1:len(quoted)-1])}
	},
	"cut short": func(r *rand.Rand, c trial) []string {
		last := c.to[len(c.to)-1]
		indent := len(margin.FindString(last))
		if len(last)-indent < 12 {
			return nil
		}
		return append(slices.Clone(c.to[:len(c.to)-1]), last[:indent+4+r.IntN(len(last)-indent-6)])
	},
	"spaces for tabs": func(r *rand.Rand, c trial) []string { return reindented(c.to, "\t", oneOf(r, "    ", "  ")) },
	"tabs for spaces": func(_ *rand.Rand, c trial) []string { return reindented(c.to, "    ", "\t") },
	"neighbours": func(r *rand.Rand, c trial) []string {
		return slices.Concat(c.lines[max(0, c.start-r.IntN(3)):c.start], c.to, c.lines[c.end:min(len(c.lines), c.end+r.IntN(3))])
	},
	"rest of the block": func(r *rand.Rand, c trial) []string {
		return slices.Concat(c.to, c.lines[c.end:min(len(c.lines), c.end+2+r.IntN(7))])
	},
	"fragment": func(_ *rand.Rand, c trial) []string {
		if m := call.FindStringSubmatch(c.to[0]); m != nil && len(c.to) == 1 {
			return m[1:]
		}
		return nil
	},
}

// A tally counts what came of fixes.
type tally struct{ right, demoted, damaged int }

func (n tally) total() int { return n.right + n.demoted + n.damaged }

// try offers text for the trial's lines and clicks on it. Blank lines that the
// text adds are no damage.
func (n *tally) try(t *testing.T, c trial, text []string) (failure string) {
	s, err := suggest.Offer(c.diff(t), c.path, suggest.Fix{Start: c.start + 1, End: c.end, Text: strings.Join(text, "\n") + "\n"}, suggest.GitLab)
	solid := func(content string) []string {
		return slices.DeleteFunc(strings.Split(content, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
	}
	switch {
	case err != nil:
		n.demoted++
	case slices.Equal(solid(click(t, c.content(), s, suggest.GitLab)), solid(c.wanted())):
		n.right++
		return ""
	default:
		n.damaged++
	}
	return fmt.Sprintf("%s: %v\n above %q\n  from %q\n below %q\n  text %q\n   got %q\n  want %q", c.path, err,
		c.lines[max(0, c.start-3):c.start], c.from(), c.lines[c.end:min(len(c.lines), c.end+3)], text, s.Fix.Text, c.to)
}

// renamings makes right fixes to the sources, which are keyed by their paths.
func renamings(sources map[string]string, rounds int) []trial {
	r := rand.New(rand.NewPCG(4, 4))
	paths := slices.Sorted(maps.Keys(sources))
	var trials []trial
	for range rounds {
		path := paths[r.IntN(len(paths))]
		if c, ok := newTrial(r, filepath.Base(path), strings.Split(strings.TrimSuffix(sources[path], "\n"), "\n")); ok {
			trials = append(trials, c)
		}
	}
	return trials
}

// tallySlips tries right fixes as they are, under "none", and with each slip.
func tallySlips(t *testing.T, trials []trial, failed func(slip, failure string)) map[string]*tally {
	r := rand.New(rand.NewPCG(4, 5))
	tallies := map[string]*tally{"none": {}}
	for _, c := range trials {
		if failure := tallies["none"].try(t, c, c.to); failure != "" {
			failed("none", failure)
		}
		for _, slip := range slices.Sorted(maps.Keys(slips)) {
			text := slips[slip](r, c)
			if text == nil || slices.Equal(text, c.to) {
				continue
			}
			if tallies[slip] == nil {
				tallies[slip] = &tally{}
			}
			before := tallies[slip].damaged
			if failure := tallies[slip].try(t, c, text); tallies[slip].damaged > before {
				failed(slip, failure)
			}
		}
	}
	return tallies
}

func TestSlipsAreMendedOrDemoted(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txt")
	sources := map[string]string{}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		sources[strings.TrimSuffix(path, ".txt")] = string(content)
	}
	tallies := tallySlips(t, renamings(sources, 500), func(slip, failure string) {
		// A cut that leaves a whole statement cannot be told from a fix.
		if slip != "cut short" {
			t.Errorf("%s: %s", slip, failure)
		}
	})
	for slip := range slips {
		switch n := tallies[slip]; slip {
		case "cut short", "fragment":
			if n.demoted < n.total()*9/10 {
				t.Errorf("%s: too few were demoted: %+v", slip, *n)
			}
		default:
			if n.right < n.total()/3 {
				t.Errorf("%s: too few were mended: %+v", slip, *n)
			}
		}
	}
}
