package verdict

import (
	"encoding/base64"
	"path"
	"strings"
)

// setFixes takes the first fix that changes only the finding's file. A result's
// fixes are alternatives, so the others contribute their descriptions alone.
func (r *sarifRun) setFixes(f *Finding, fixes value) {
	var taken string
	var others []string
	for item := range fixes.items() {
		if item.index == mostListed {
			break
		}
		fix := item.object()
		description := escapeText(fix.get("description").get("text").text())
		if f.Edits == nil {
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
func (r *sarifRun) edits(fix *object, file string) []Edit {
	var edits []Edit
	for item := range fix.get("artifactChanges").items() {
		change := item.object()
		if file == "" || path.Clean(r.files.path(change.get("artifactLocation"))) != path.Clean(file) {
			return nil
		}
		for replacement := range change.get("replacements").items() {
			e, ok := r.edit(replacement.object())
			if !ok {
				return nil
			}
			edits = append(edits, e)
		}
	}
	return edits
}

func (r *sarifRun) edit(replacement *object) (e Edit, ok bool) {
	content := replacement.get("insertedContent").object()
	e = Edit{Unit: r.unit, Text: content.get("text").text()}
	if binary := content.get("binary").text(); e.Text == "" && binary != "" {
		decoded, err := base64.StdEncoding.DecodeString(binary)
		if err != nil {
			return e, false
		}
		e.Text = string(decoded)
	}

	region := replacement.get("deletedRegion").object()
	start, end := sarifLines(region)
	// Lines without columns are only a rough place when offsets are there too.
	if start.Line < 1 || !region.has("startColumn", "endColumn") {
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
func sarifSpan(region *object, offsetKey, lengthKey string) (start, end Position, ok bool) {
	offset := region.get(offsetKey)
	start.Offset = offset.integer()
	end.Offset = start.Offset + region.get(lengthKey).integer()
	return start, end, offset.present() && start.Offset >= 0
}
