package dedup

import (
	"bytes"
	"compress/flate"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/reviewpost/reviewpost/internal/markdown"
)

// A Marker is a hidden last line that says which bot wrote a body, and stores
// that bot's data with it. Anyone can paste one, so believe it only in a comment
// from the bot's own account.
type Marker struct {
	Bot string

	// Data is at most 16 MiB.
	Data []byte
}

// A MarkerStyle is a way to hide a line.
type MarkerStyle int

// The marker styles. [Unmark] reads both.
const (
	// HTMLComment is "<!-- ... -->".
	HTMLComment MarkerStyle = iota
	// LinkDefinition is "[//]: # (...)", for forges that print HTML as text.
	LinkDefinition
)

var delimiters = [...]struct{ open, close string }{
	HTMLComment:    {"<!-- ", " -->"},
	LinkDefinition: {"[//]: # (", ")"},
}

// Hide returns a line that renders as nothing. The text must hold no line
// break, parenthesis or "-->".
func (s MarkerStyle) Hide(text string) string {
	return delimiters[s].open + text + delimiters[s].close
}

const (
	markerPrefix  = "reviewpost:v"
	markerVersion = 1
	maxMarkerData = 16 << 20
)

// The errors of [Unmark].
var (
	ErrNoMarker    = errors.New("the body does not end in a marker")
	ErrNewerMarker = errors.New("the marker was written by a newer release")
)

// A flate writer or reader is far larger than a marker, and a run handles thousands.
var (
	compressors = sync.Pool{New: func() any {
		w, _ := flate.NewWriter(nil, flate.DefaultCompression) // fails only on a bad level
		return w
	}}
	decompressors = sync.Pool{New: func() any { return flate.NewReader(nil) }}
)

// Mark returns text with m as its last line. It closes a code fence that text
// leaves open, where the marker would be shown and not believed.
func Mark(text string, m Marker, style MarkerStyle) string {
	var packed bytes.Buffer
	w := compressors.Get().(*flate.Writer)
	defer compressors.Put(w)
	w.Reset(&packed)
	_, _ = w.Write(m.Data) // a bytes.Buffer takes everything
	_ = w.Close()

	line := fmt.Sprintf("%s%d %s %s", markerPrefix, markerVersion, url.QueryEscape(m.Bot), base64.RawStdEncoding.EncodeToString(packed.Bytes()))
	return closeFence(text) + "\n\n" + style.Hide(line)
}

var fenceRun = regexp.MustCompile("`{3,}|~{3,}")

func closeFence(text string) string {
	if !leavesFenceOpen(text + "\n\n") {
		return text
	}
	longest := 0
	for _, run := range fenceRun.FindAllString(text, -1) {
		longest = max(longest, len(run))
	}
	if closed := text + "\n" + strings.Repeat("`", longest); !leavesFenceOpen(closed + "\n\n") {
		return closed
	}
	return text + "\n" + strings.Repeat("~", longest)
}

// leavesFenceOpen reports whether a line that follows text would be code.
func leavesFenceOpen(text string) bool {
	if !strings.Contains(text, "```") && !strings.Contains(text, "~~~") {
		return false
	}
	return strings.HasSuffix(markdown.MapProse(text+"x", func(string) string { return "" }), "x")
}

// Unmark splits a body into its text and the marker on its last line. A marker
// that is quoted, indented, fenced or followed by anything is none. With
// [ErrNewerMarker], the marker's Bot is set.
func Unmark(body string) (text string, m Marker, err error) {
	body = strings.TrimRight(body, " \t\r\n")
	cut := strings.LastIndexByte(body, '\n') + 1
	fields := markerFields(body[cut:])
	if len(fields) < 2 || leavesFenceOpen(body[:cut]) {
		return body, Marker{}, ErrNoMarker
	}
	bot, err := url.QueryUnescape(fields[1])
	if err != nil {
		return body, Marker{}, ErrNoMarker
	}
	switch version, err := strconv.Atoi(fields[0]); {
	case err == nil && version > markerVersion:
		return body, Marker{Bot: bot}, ErrNewerMarker
	case version != markerVersion || len(fields) < 3:
		return body, Marker{}, ErrNoMarker
	}
	data, err := unpack(fields[len(fields)-1])
	if err != nil {
		return body, Marker{}, fmt.Errorf("%w: %w", ErrNoMarker, err)
	}
	return strings.TrimRight(body[:cut], "\r\n"), Marker{Bot: bot, Data: data}, nil
}

func markerFields(line string) []string {
	for _, d := range delimiters {
		if rest, ok := strings.CutPrefix(line, d.open+markerPrefix); ok {
			if rest, ok = strings.CutSuffix(rest, d.close); ok {
				return strings.Split(rest, " ")
			}
		}
	}
	return nil
}

func unpack(field string) ([]byte, error) {
	packed, err := base64.RawStdEncoding.DecodeString(field)
	if err != nil {
		return nil, err
	}
	r := decompressors.Get().(io.ReadCloser)
	defer decompressors.Put(r)
	if err := r.(flate.Resetter).Reset(bytes.NewReader(packed), nil); err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(r, maxMarkerData+1))
	if len(data) > maxMarkerData {
		return nil, fmt.Errorf("its data is over the limit of %d MiB", maxMarkerData>>20)
	}
	return data, err
}
