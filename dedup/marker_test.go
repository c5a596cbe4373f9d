package dedup_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"github.com/reviewpost/reviewpost/dedup"
)

var styles = []dedup.MarkerStyle{dedup.HTMLComment, dedup.LinkDefinition}

func checkUnmark(t *testing.T, body, wantText string, want dedup.Marker) {
	t.Helper()
	text, m, err := dedup.Unmark(body)
	if err != nil || text != wantText || m.Bot != want.Bot || !bytes.Equal(m.Data, want.Data) {
		t.Errorf("Unmark(%q) = %q, %q, %v\nwant %q, %q", body, text, m, err, wantText, want)
	}
}

func TestMarkerRoundTrip(t *testing.T) {
	for _, style := range styles {
		inner := dedup.Mark("quoted", dedup.Marker{Bot: "other"}, style)
		for _, text := range []string{"", "One.\n\nTwo.", "```go\nx\n```", "> ```\n> open in a quote", "- ```\n  open in a list", inner} {
			for _, m := range []dedup.Marker{{}, {Bot: "a b) --> (c\n语", Data: []byte("\x00\xff -->")}} {
				body := dedup.Mark(text, m, style)
				checkUnmark(t, body, text, m)
				checkUnmark(t, strings.TrimSpace(body), text, m)
				checkUnmark(t, body+" \r\n\n", text, m)
				checkUnmark(t, strings.ReplaceAll(body, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\r\n"), m)
			}
		}
	}
}

func TestMarkerIsHidden(t *testing.T) {
	md := goldmark.New(goldmark.WithExtensions(extension.GFM))
	for _, style := range styles {
		for _, text := range []string{"Text.", "> quote", "- item", "| a |\n|---|\n| b |", "    code", "```\nclosed\n```", "```\nopen", "~~~~\n`````\nopen", "````\n```"} {
			body := dedup.Mark(text, dedup.Marker{Bot: `a") --> (b`, Data: []byte(filler)}, style)
			var html strings.Builder
			if err := md.Convert([]byte(body), &html); err != nil {
				t.Fatal(err)
			}
			if strings.Contains(html.String(), "reviewpost") {
				t.Errorf("%q shows its marker: %s", body, &html)
			}
			if _, _, err := dedup.Unmark(body); err != nil {
				t.Errorf("Unmark(%q): %v", body, err)
			}
		}
	}
}

func TestUnmarkRefuses(t *testing.T) {
	for _, style := range styles {
		line := strings.TrimSpace(dedup.Mark("", dedup.Marker{Bot: "bot", Data: []byte(filler)}, style))
		for name, body := range map[string]string{
			"empty":                 "",
			"quoted":                "Text.\n\n> " + line,
			"indented":              "Text.\n\n    " + line,
			"indented by one":       "Text.\n\n " + line,
			"in a closed fence":     "```\n" + line + "\n```",
			"in an open fence":      "```\n\n" + line,
			"in a longer fence":     "~~~~\r\n~~~\r\n" + line,
			"in a code span":        "`" + line + "`",
			"followed by a line":    line + "\nText.",
			"followed by words":     line + " text",
			"preceded by words":     "Text. " + line,
			"cut short":             line[:40] + line[len(line)-8:],
			"without data":          style.Hide("reviewpost:v1 AwA"),
			"with a garbled name":   style.Hide("reviewpost:v1 %zz AwA"),
			"with no version":       style.Hide("reviewpost:very nice AwA"),
			"with an older version": style.Hide("reviewpost:v0 bot AwA"),
		} {
			if text, _, err := dedup.Unmark(body); !errors.Is(err, dedup.ErrNoMarker) || text != body {
				t.Errorf("%s: Unmark(%q) = %q, %v", name, body, text, err)
			}
		}
	}
}

func TestUnmarkRefusesOversizedData(t *testing.T) {
	body := dedup.Mark("", dedup.Marker{Data: make([]byte, 16<<20+1)}, dedup.HTMLComment)
	if _, _, err := dedup.Unmark(body); !errors.Is(err, dedup.ErrNoMarker) || !strings.Contains(err.Error(), "16 MiB") {
		t.Errorf("got %v, want ErrNoMarker naming the limit", err)
	}
}

func TestUnmarkNamesTheBotOfANewerMarker(t *testing.T) {
	_, m, err := dedup.Unmark("Text.\n\n<!-- reviewpost:v2 my+bot some new fields -->")
	if !errors.Is(err, dedup.ErrNewerMarker) || m.Bot != "my bot" {
		t.Errorf("got %q, %v", m, err)
	}
}

// These lines stand on pull requests, so every release must read them. Mark's
// own output is pinned only up to the data, which Go may compress differently.
func TestStoredMarkersStayReadable(t *testing.T) {
	want := dedup.Marker{Bot: "go vet", Data: []byte(`{"run":"r-17"}`)}
	for style, stored := range map[dedup.MarkerStyle]string{
		dedup.HTMLComment:    "Text.\n\n<!-- reviewpost:v1 go+vet q1YqKs1TslIq0jU0V6oFAA -->",
		dedup.LinkDefinition: "Text.\n\n[//]: # (reviewpost:v1 go+vet q1YqKs1TslIq0jU0V6oFAA)",
	} {
		checkUnmark(t, stored, "Text.", want)
		start, _, _ := strings.Cut(stored, "go+vet ")
		if got := dedup.Mark("Text.", want, style); !strings.HasPrefix(got, start+"go+vet ") {
			t.Errorf("Mark gives %q, want it to start like %q", got, stored)
		}
	}
}

func FuzzUnmark(f *testing.F) {
	for _, style := range styles {
		f.Add(dedup.Mark("Text.", dedup.Marker{Bot: "bot", Data: []byte("data")}, style))
	}
	f.Add("```\n<!-- reviewpost:v2 bot -->")
	f.Fuzz(func(t *testing.T, body string) {
		text, m, err := dedup.Unmark(body)
		if !strings.HasPrefix(body, text) || err != nil && m.Data != nil {
			t.Errorf("Unmark(%q) = %q, %q, %v", body, text, m, err)
		}
		// Whatever the text holds, the marker put after it is the one that is read.
		for _, style := range styles {
			_, m, err := dedup.Unmark(dedup.Mark(body, dedup.Marker{Bot: body, Data: []byte(body)}, style))
			if err != nil || m.Bot != body || string(m.Data) != body {
				t.Errorf("marking %q gives %q, %v", body, m, err)
			}
		}
	})
}
