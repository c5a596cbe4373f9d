// Package patch writes changes to files as git would, for forges that serve
// whole files or bare hunks in place of a diff.
package patch

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
)

const devNull = "/dev/null"

// A Change is one file before and after. An empty OldPath means that the file
// was added, and an empty NewPath that it was deleted.
type Change struct {
	OldPath, NewPath string
	Old, New         []byte
}

// Write appends the diff of c to buf, with three lines of context. It writes
// nothing when neither the path nor the content changed.
func Write(buf *bytes.Buffer, c Change) {
	switch {
	case bytes.Equal(c.Old, c.New):
		if c.OldPath != c.NewPath {
			writeHeader(buf, c.OldPath, c.NewPath)
		}
	case isBinary(c.Old) || isBinary(c.New):
		writeHeader(buf, c.OldPath, c.NewPath)
		fmt.Fprintf(buf, "Binary files %s and %s differ\n", label("a/", c.OldPath), label("b/", c.NewPath))
	default:
		WriteHunks(buf, c.OldPath, c.NewPath, hunks(string(c.Old), string(c.New)))
	}
}

// WriteHunks appends ready hunks to buf under git's headers. The paths are as
// in a [Change]. The hunks may be empty, and may lack their final newline.
func WriteHunks(buf *bytes.Buffer, oldPath, newPath, hunks string) {
	writeHeader(buf, oldPath, newPath)
	if hunks == "" {
		if oldPath == newPath {
			// A header of one line would read as a diff that was cut short.
			buf.WriteString("index 0000000..0000000\n")
		}
		return
	}
	if strings.HasPrefix(hunks, "@@") {
		fmt.Fprintf(buf, "--- %s\n+++ %s\n", terminated(label("a/", oldPath)), terminated(label("b/", newPath)))
	}
	buf.WriteString(hunks)
	if !strings.HasSuffix(hunks, "\n") {
		buf.WriteByte('\n')
	}
}

func writeHeader(buf *bytes.Buffer, oldPath, newPath string) {
	fmt.Fprintf(buf, "diff --git %s %s\n", label("a/", cmp.Or(oldPath, newPath)), label("b/", cmp.Or(newPath, oldPath)))
	switch {
	case oldPath == "":
		buf.WriteString("new file mode 100644\n")
	case newPath == "":
		buf.WriteString("deleted file mode 100644\n")
	case oldPath != newPath:
		fmt.Fprintf(buf, "rename from %s\nrename to %s\n", quote(oldPath), quote(newPath))
	}
}

// isBinary is git's test: a NUL in the first 8,000 bytes.
func isBinary(content []byte) bool {
	return bytes.IndexByte(content[:min(len(content), 8000)], 0) >= 0
}

func label(prefix, path string) string {
	if path == "" {
		return devNull
	}
	return quote(prefix + path)
}

// terminated marks with a tab where a name that holds spaces ends.
func terminated(name string) string {
	if strings.Contains(name, " ") {
		return name + "\t"
	}
	return name
}

// quote is git's C-style quoting, which has octal escapes where strconv.Quote
// has hexadecimal ones that git cannot read.
func quote(name string) string {
	const special, escapes = "\a\b\t\n\v\f\r\"\\", `abtnvfr"\`
	var b strings.Builder
	for _, c := range []byte(name) {
		switch i := strings.IndexByte(special, c); {
		case i >= 0:
			b.WriteString(`\` + escapes[i:i+1])
		case c < ' ' || c > '~':
			fmt.Fprintf(&b, `\%03o`, c)
		default:
			b.WriteByte(c)
		}
	}
	if b.Len() == len(name) {
		return name
	}
	return `"` + b.String() + `"`
}
