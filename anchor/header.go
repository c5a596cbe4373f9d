package anchor

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// standIn replaces the lines that name a file when the rest goes to go-gitdiff,
// which drops the first folder of every name whether it is a prefix or not.
const standIn = gitMark + "a/x b/x\n"

const (
	devNull       = "/dev/null"
	submoduleMode = 0o160000
)

var errNoHunks = errors.New("the header announces changes, but no hunk follows")

func parseHeaders(sections []section) ([]*entry, error) {
	entries := make([]*entry, len(sections))
	var scratch bytes.Buffer
	roots := plainRoots(sections)
	for i, s := range sections {
		e := &entry{section: s}
		var err error
		if hasPrefix(s.text, gitMark) {
			err = e.readGitHeader(&scratch)
		} else {
			e.readPlainHeader(roots)
		}
		if err == nil && (e.Path == "" || e.OldPath == "") {
			err = errors.New("it names no file")
		}
		if err != nil {
			return nil, fmt.Errorf("the header at line %d: %w", s.line, err)
		}
		entries[i] = e
	}
	return entries, nil
}

func (e *entry) readGitHeader(scratch *bytes.Buffer) error {
	header := e.section.header()
	first := firstLine(header)
	extended, _, promisesHunks := bytes.Cut(header[len(first)-1:], []byte("\n--- "))
	// go-gitdiff takes the end of "name\\" for an escaped quote.
	if bytes.Contains(extended, []byte(`\\`)) {
		extended = bytes.ReplaceAll(extended, []byte(`\\`), []byte(`\134`))
	}
	scratch.Reset()
	scratch.WriteString(standIn)
	scratch.Write(bytes.TrimPrefix(extended, []byte("\n")))
	files, _, err := gitdiff.Parse(scratch)
	if err != nil {
		return err
	}
	f := files[0]

	e.Status = status(f)
	if f.IsRename || f.IsCopy {
		e.Path, e.OldPath = f.NewName, f.OldName
	} else {
		e.Path = gitName(header)
		e.OldPath = e.Path
	}
	body := e.section.text[e.section.bodyStart:]
	e.Binary = len(body) > 0 && body[0] != '@' || cmp.Or(f.NewMode, f.OldMode) == submoduleMode
	if len(body) == 0 {
		e.withheld = f.NewOIDPrefix != "" && f.OldOIDPrefix == f.NewOIDPrefix
		if promisesHunks || !e.withheld && needsHunks(f) {
			e.damage = errNoHunks
		}
	}
	return nil
}

func status(f *gitdiff.File) Status {
	switch {
	case f.IsNew:
		return Added
	case f.IsDelete:
		return Deleted
	case f.IsRename:
		return Renamed
	case f.IsCopy:
		return Copied
	default:
		return Modified
	}
}

// needsHunks reports whether f's header says that its content changed.
func needsHunks(f *gitdiff.File) bool {
	switch {
	case f.IsDelete:
		return false
	case f.IsNew:
		const emptySHA1, emptySHA256 = "e69de29", "473a0f4"
		id := f.NewOIDPrefix[:min(len(f.NewOIDPrefix), len(emptySHA1))]
		return !strings.HasPrefix(emptySHA1, id) && !strings.HasPrefix(emptySHA256, id)
	case f.IsRename, f.IsCopy:
		return f.Score != 0 && f.Score != 100
	default:
		return f.NewMode == 0 || f.NewOIDPrefix != ""
	}
}

// readPlainHeader reads what diff -u prints, which knows no renames.
func (e *entry) readPlainHeader(roots roots) {
	from, to := plainLabels(e.section)
	body := e.section.text[e.section.bodyStart:]
	e.Status, e.Binary = Modified, hasPrefix(body, binaryMark)
	switch {
	case from.name == devNull || from.epoch && hasPrefix(body, "@@ -0,0 "):
		e.Status = Added
	case to.name == devNull || to.epoch && bytes.Contains(firstLine(body), []byte(" +0,0 @@")):
		e.Status = Deleted
	}
	e.Path = roots.name(from.name, to.name)
	e.OldPath = e.Path
	if len(body) == 0 {
		e.damage = errNoHunks
	}
}
