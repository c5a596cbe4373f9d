package suggest_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/suggest"
	"github.com/reviewpost/reviewpost/verdict"
)

var units = []verdict.Unit{verdict.Bytes, verdict.UTF16, verdict.CodePoints}

func edit(line, column, endLine, endColumn int, text string) verdict.Edit {
	return verdict.Edit{
		Start: verdict.Position{Line: line, Column: column}, End: verdict.Position{Line: endLine, Column: endColumn},
		Unit: verdict.UTF16, Text: text,
	}
}

func TestFromEdits(t *testing.T) {
	type edits = []verdict.Edit
	const content = "a\n🙂 b\nc\nd"
	for name, tc := range map[string]struct {
		edits edits
		want  suggest.Fix
	}{
		"after an emoji":   {edits{edit(2, 4, 2, 5, "x")}, suggest.Fix{Start: 2, End: 2, Text: "🙂 x\n"}},
		"to the line end":  {edits{edit(2, 1, 2, 0, "x")}, suggest.Fix{Start: 2, End: 2, Text: "x\n"}},
		"delete a line":    {edits{edit(2, 1, 3, 1, "")}, suggest.Fix{Start: 2, End: 2}},
		"join lines":       {edits{edit(1, 2, 2, 1, "")}, suggest.Fix{Start: 1, End: 2, Text: "a🙂 b\n"}},
		"insert a line":    {edits{edit(1, 2, 1, 2, "\nx")}, suggest.Fix{Start: 2, End: 1, Text: "x\n"}},
		"wide, small":      {edits{edit(1, 1, 4, 2, "a\nx\nc\nd")}, suggest.Fix{Start: 2, End: 2, Text: "x\n"}},
		"out of order":     {edits{edit(3, 1, 3, 2, "y"), edit(1, 1, 1, 2, "x")}, suggest.Fix{Start: 1, End: 3, Text: "x\n🙂 b\ny\n"}},
		"at one point":     {edits{edit(1, 1, 1, 2, "z"), edit(1, 1, 1, 1, "x"), edit(1, 1, 1, 1, "y")}, suggest.Fix{Start: 1, End: 1, Text: "xyz\n"}},
		"whole last line":  {edits{edit(4, 1, 5, 1, "x\n")}, suggest.Fix{Start: 4, End: 4, Text: "x\n"}},
		"add last newline": {edits{edit(4, 2, 4, 2, "\n")}, suggest.Fix{Start: 4, End: 4, Text: "d\n", AddFinalNewline: true}},
	} {
		tc.want.Exact = true
		if got, err := suggest.FromEdits(anchor.Split([]byte(content)), tc.edits); err != nil || got != tc.want {
			t.Errorf("%s: got %+v, %v, want %+v", name, got, err, tc.want)
		}
	}
	for want, edits := range map[string]edits{
		"no edits":           nil,
		"overlap on line 2":  {edit(1, 1, 2, 4, "x"), edit(2, 3, 2, 5, "y")},
		"past the end":       {edit(1, 1, 1, 3, "x")},
		"inside a character": {edit(2, 2, 2, 3, "x")},
		"before it starts":   {edit(3, 1, 1, 1, "x")},
		"negative":           {edit(1, -1, 1, 1, "x")},
		"unknown unit":       {{}},
		"only line endings":  {edit(1, 2, 1, 2, "\r")},
	} {
		if _, err := suggest.FromEdits(anchor.Split([]byte(content)), edits); err == nil || errors.Is(err, suggest.ErrNeedSource) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestFromEditsAsksForMissingLines(t *testing.T) {
	lines := slices.Delete(anchor.Split([]byte("a\nb\nc\nd\n")), 1, 2)
	for name, edits := range map[string][]verdict.Edit{
		"in the gap":       {edit(2, 2, 2, 2, "x")},
		"across the gap":   {edit(1, 1, 1, 2, "x"), edit(3, 1, 3, 2, "y")},
		"joining the gap":  {edit(1, 2, 2, 1, "")},
		"offset after gap": {{Start: verdict.Position{Offset: 4}, End: verdict.Position{Offset: 5}, Unit: verdict.Bytes}},
	} {
		if _, err := suggest.FromEdits(lines, edits); !errors.Is(err, suggest.ErrNeedSource) {
			t.Errorf("%s: %v", name, err)
		}
	}
	if got, err := suggest.FromEdits(lines, []verdict.Edit{edit(1, 1, 2, 1, "")}); err != nil || got != (suggest.Fix{Start: 1, End: 1, Exact: true}) {
		t.Errorf("deleting the line above the gap: %+v, %v", got, err)
	}
}

func TestByteOrderMarkIsNoColumn(t *testing.T) {
	content := []byte("\uFEFFab\n")
	fix, err := suggest.FromEdits(anchor.Split(content), []verdict.Edit{edit(1, 1, 1, 2, "x")})
	if got, _ := suggest.Apply(content, fix); err != nil || string(got) != "\uFEFFxb\n" {
		t.Errorf("got %q, %v", got, err)
	}
}

func length(text string, unit verdict.Unit) int {
	switch unit {
	case verdict.Bytes:
		return len(text)
	case verdict.UTF16:
		return len(utf16.Encode([]rune(text)))
	default:
		return utf8.RuneCountInString(text)
	}
}

// position names the point that follows head.
func position(head string, unit verdict.Unit, byOffset bool) verdict.Position {
	if byOffset {
		return verdict.Position{Offset: length(head, unit)}
	}
	return verdict.Position{Line: 1 + strings.Count(head, "\n"), Column: 1 + length(head[strings.LastIndex(head, "\n")+1:], unit)}
}

func TestEditsGiveTheSameBytesAsSplicing(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for range 10000 {
		ending := []string{"\n", "\r\n"}[r.IntN(2)]
		pieces := []string{"a", "b", "é", "🙂", ending, ending}
		text := func() (s string) {
			for range r.IntN(4) {
				s += pieces[r.IntN(len(pieces))]
			}
			return s
		}
		unit, byOffset := units[r.IntN(3)], r.IntN(2) == 0
		content := "top" + ending
		want := content
		var edits []verdict.Edit
		for range 1 + r.IntN(3) {
			kept, gone, added := text(), text(), text()
			edits = append(edits, verdict.Edit{
				Start: position(content+kept, unit, byOffset), End: position(content+kept+gone, unit, byOffset), Unit: unit, Text: added,
			})
			content, want = content+kept+gone, want+kept+added
		}
		tail := text()
		content, want = content+tail, want+tail

		fix, err := suggest.FromEdits(anchor.Split([]byte(content)), edits)
		if errors.Is(err, suggest.ErrNeedSource) && strings.HasSuffix(content, "\n") && !strings.HasSuffix(want, "\n") {
			continue
		}
		if got, _ := suggest.Apply([]byte(content), fix); err != nil || string(got) != want {
			t.Fatalf("%+v on %q: %+v, %v\n got %q\nwant %q", edits, content, fix, err, got, want)
		}
	}
}

func FuzzFromEdits(f *testing.F) {
	f.Add("a\r\n🙂 b\nc", "x\n", []byte{1, 1, 2, 3, 1, 3, 1, 4, 1, 0})
	f.Add("\uFEFFa\r\nb\r\n", "", []byte{0, 1, 0, 3, 2})
	f.Fuzz(func(t *testing.T, content, text string, numbers []byte) {
		var edits []verdict.Edit
		for n := range slices.Chunk(numbers[:len(numbers)/5*5], 5) {
			at := func(line, column byte) verdict.Position {
				return verdict.Position{Line: int(line % 8), Column: int(column), Offset: int(column)}
			}
			edits = append(edits, verdict.Edit{Start: at(n[0], n[1]), End: at(n[2], n[3]), Unit: units[n[4]%3], Text: text})
		}
		lines := anchor.Split([]byte(content))
		fix, err := suggest.FromEdits(lines, edits)
		if err != nil {
			return
		}
		if _, err := suggest.Apply([]byte(content), fix); err != nil {
			t.Fatalf("%+v: %v", fix, err)
		}
		// With a line hidden, the answer is the same or there is none.
		for i := range min(len(lines), 8) {
			if got, err := suggest.FromEdits(slices.Delete(slices.Clone(lines), i, i+1), edits); err == nil && got != fix {
				t.Fatalf("without line %d: %+v, want %+v", i+1, got, fix)
			}
		}
	})
}

func TestAFixNeverRepeatsAMinifiedLine(t *testing.T) {
	content := strings.Repeat("var a=1;", 10_000) + "\nvar b=2;\n"
	editor := suggest.NewEditor(anchor.Split([]byte(content)))
	for _, column := range []int{1, 40_001, 79_993} {
		if _, err := editor.Fix([]verdict.Edit{edit(1, column, 1, column+3, "let")}); !errors.Is(err, suggest.TooLong) {
			t.Errorf("column %d: %v", column, err)
		}
	}
	if fix, err := editor.Fix([]verdict.Edit{edit(2, 1, 2, 4, "let")}); err != nil || fix.Text != "let b=2;\n" {
		t.Errorf("the short line: %+v, %v", fix, err)
	}
	m := changed(t, "", content)
	if _, err := suggest.Offer(m, "f", suggest.Fix{Start: 1, End: 1, Text: "let a=1;"}, suggest.GitHub); !errors.Is(err, suggest.TooLong) {
		t.Errorf("a replacement: %v", err)
	}
	if s, err := suggest.Offer(m, "f", suggest.Fix{Start: 2, End: 1, Text: "f();"}, suggest.GitHub); err != nil || s.Fix.Text != "f();\nvar b=2;\n" {
		t.Errorf("an insertion: %.80q, %v", s.Fix.Text, err)
	}
}
