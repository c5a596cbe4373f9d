package verdict

import (
	"io"
	"strings"

	"github.com/reviewpost/reviewpost/verdict/internal/console"
)

// A lineFeed gives the errorformat library its text within two bounds that the
// library lacks. It stops without a word at a line of 64 KiB, and it copies a whole
// message for each line that continues it.
type lineFeed struct {
	rest, line string

	// lines and bytes count what was given since the caller last reset them.
	lines, bytes int64

	err error
}

func (f *lineFeed) Read(p []byte) (int, error) {
	const mostCopied = 1 << 35
	if f.line == "" {
		if f.lines*f.bytes > mostCopied {
			f.err = errEntryTooLong
		}
		if f.rest == "" || f.err != nil {
			return 0, io.EOF
		}
		f.line, f.rest = console.CutLine(f.rest)
		f.line = clipLine(f.line) + "\n"
		f.lines, f.bytes = f.lines+1, f.bytes+int64(len(f.line))
	}
	n := copy(p, f.line)
	f.line = f.line[n:]
	return n, nil
}

func clipLine(line string) string {
	const longest = 60 << 10
	if len(line) <= longest {
		return line
	}
	return strings.ToValidUTF8(line[:longest], "")
}
