package verdict

import (
	"encoding/base64"
	"path"
	"strings"

	"github.com/reviewpost/reviewpost/verdict/internal/tree"
)

// setFixes takes the first fix that changes only the finding's file. A result's
// fixes are alternatives, so the others contribute their descriptions alone.
func (r *sarifRun) setFixes(f *Finding, fixes tree.Value) {
	var taken string
	var others []string
	for item := range fixes.Items() {
		if item.Index == mostListed {
			break
		}
		fix := item.Object()
		description := escapeText(fix.Get("description").Get("text").Text())
		// Snyk's upgrade would put "name@version" in place of a manifest's first line.
		if f.Edits == nil && !strings.HasPrefix(r.tool, "Snyk") {
			if edits := r.edits(fix, f.Path); usable(edits) {
				f.Edits, taken = edits, description
				continue
			}
		}
		others = append(others, description)
	}
	if taken != f.Body {
		f.Advice = taken
	}
	for _, other := range others {
		if other != "" && (f.Advice != "" || f.Edits != nil) {
			other = "Another fix: " + strings.TrimSpace(other)
		}
		f.Advice = paragraphs(f.Advice, other)
	}
}

// edits returns all of a fix, or nothing: a part would leave the code broken.
func (r *sarifRun) edits(fix *tree.Object, file string) []Edit {
	var edits []Edit
	for item := range fix.Get("artifactChanges").Items() {
		change := item.Object()
		if file == "" || path.Clean(r.files.path(change.Get("artifactLocation"))) != path.Clean(file) {
			return nil
		}
		for replacement := range change.Get("replacements").Items() {
			e, ok := r.edit(replacement.Object())
			if !ok {
				return nil
			}
			edits = append(edits, e)
		}
	}
	return edits
}

func (r *sarifRun) edit(replacement *tree.Object) (e Edit, ok bool) {
	content := replacement.Get("insertedContent").Object()
	e = Edit{Unit: r.unit, Text: content.Get("text").Text()}
	if binary := content.Get("binary").Text(); e.Text == "" && binary != "" {
		decoded, err := base64.StdEncoding.DecodeString(binary)
		if err != nil {
			return e, false
		}
		e.Text = string(decoded)
	}

	region := replacement.Get("deletedRegion").Object()
	start, end := sarifLines(region)
	// Lines without columns are only a rough place when offsets are there too.
	if start.Line < 1 || !region.Has("startColumn", "endColumn") {
		if e.Start, e.End, ok = sarifSpan(region, "charOffset", "charLength"); ok {
			return e, true
		}
		if e.Start, e.End, ok = sarifSpan(region, "byteOffset", "byteLength"); ok {
			e.Unit = Bytes
			return e, true
		}
	}
	e.Start, e.End = start, end
	return e, start.Line > 0
}

// sarifSpan reads a region by offset. An offset of -1 stands for none.
func sarifSpan(region *tree.Object, offsetKey, lengthKey string) (start, end Position, ok bool) {
	offset := region.Get(offsetKey)
	start.Offset = offset.Int()
	end.Offset = start.Offset + region.Get(lengthKey).Int()
	return start, end, offset.Present() && start.Offset >= 0
}
