package anchor

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Parse reads a unified diff. An empty diff has no files and is no error.
//
// It reads every file's header, but only the last file's hunks, to tell whether
// the diff was cut short. The other hunks are read by the first call that needs
// them, so the Map keeps diff: do not change it afterwards.
func Parse(diff []byte) (*Map, error) {
	m, err := parse(diff)
	if err != nil && !errors.Is(err, ErrDamaged) {
		err = fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return m, err
}

func parse(diff []byte) (*Map, error) {
	// Decoding copies the diff, so leave out one that cannot start with a BOM.
	if len(diff) > 0 && diff[0] >= utf8.RuneSelf {
		var err error
		if diff, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), diff); err != nil {
			return nil, err
		}
	}
	switch text := bytes.TrimSpace(diff); {
	case len(text) == 0:
		return &Map{}, nil
	case text[0] == '<':
		return nil, errors.New("this is HTML or XML, not a diff")
	}
	diff = restoreFinalNewline(diff)
	sections, err := splitSections(diff)
	if err != nil {
		return nil, err
	}
	if len(sections) == 0 {
		return nil, errors.New(`no line starts with "diff --git", or with "---" above "+++" and "@@"; make the diff with git diff --no-color`)
	}
	entries, err := parseHeaders(sections)
	if err != nil {
		return nil, err
	}
	m, err := index(entries)
	if err != nil {
		return nil, err
	}
	if _, err := entries[len(entries)-1].load(); err != nil {
		return nil, fmt.Errorf("%w (was the diff cut short?)", err)
	}
	if endsMidLine(diff) {
		return nil, errors.New("the diff stops inside a header, so it was cut short")
	}
	return m, nil
}

// restoreFinalNewline gives back what a shell's $(git diff) or an editor trims
// from the last line of a hunk. A hunk that lacks lines is still an error.
func restoreFinalNewline(diff []byte) []byte {
	at := bytes.LastIndexByte(diff, '\n') + 1
	last := diff[at:]
	inHunk := len(last) > 0 && bytes.IndexByte([]byte(" +-"), last[0]) >= 0 &&
		bytes.LastIndex(diff, []byte("\n@@ ")) > bytes.LastIndex(diff, []byte("\ndiff "))
	if !inHunk && !bytes.HasSuffix(last, []byte(" differ")) {
		return diff
	}
	ending := "\n"
	if bytes.HasSuffix(diff[:at], []byte("\r\n")) {
		ending = "\r\n"
	}
	return append(slices.Clip(diff), ending...)
}

// endsMidLine reports whether the diff stops inside a line that matters. What
// follows the hunks, such as a mail's signature, needs no newline.
func endsMidLine(diff []byte) bool {
	at := bytes.LastIndexByte(diff, '\n') + 1
	switch string(diff[at:]) {
	case "", `\ No newline at end of file`, "```":
		return false
	}
	return !bytes.HasSuffix(bytes.TrimRight(diff[:at], "\r\n"), []byte("\n-- "))
}

// index refuses a diff that changes a file twice, as a series of commits can:
// the lines of all but one of those changes are numbered for another version.
func index(entries []*entry) (*Map, error) {
	m := &Map{
		entries:   entries,
		byPath:    make(map[string]*entry, len(entries)),
		byOldPath: make(map[string]*entry, len(entries)),
	}
	for _, e := range entries {
		if path, twice := m.conflict(e); twice {
			return nil, fmt.Errorf("%q is changed more than once, as in a series of commits; use one diff of the whole change, such as git diff BASE...HEAD", path)
		}
		if e.hasOldSide() {
			m.byOldPath[e.OldPath] = e
		}
		// A file that becomes a symlink is deleted and added. The new one counts.
		if _, taken := m.byPath[e.Path]; !taken || e.Status != Deleted {
			m.byPath[e.Path] = e
		}
	}
	return m, nil
}

func (m *Map) conflict(e *entry) (path string, twice bool) {
	for _, path := range [...]string{e.Path, e.OldPath} {
		for _, other := range [...]*entry{m.byPath[path], m.byOldPath[path]} {
			if other != nil && other.section.commit != e.section.commit {
				return path, true
			}
		}
	}
	if other := m.byPath[e.Path]; other != nil && other.Status != Deleted && e.Status != Deleted {
		return e.Path, true
	}
	return e.OldPath, e.hasOldSide() && m.byOldPath[e.OldPath] != nil
}

// hasOldSide reports whether e says what became of the file at OldPath.
func (e *entry) hasOldSide() bool { return e.Status != Added && e.Status != Copied }
