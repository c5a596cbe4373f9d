package verdict

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
)

var readers = map[Format]func(*document){
	Native:    readNative,
	Dual:      readDual,
	Workbench: readWorkbench,
	Graded:    readGraded,
	ADK:       readADK,
	SARIF:     readSARIF,
	RDJSON:    readRDJSON,
}

// Parse reads a verdict in any [Format], which it tells by the keys. The verdict
// is valid, and has its decision, severities and kinds filled in. Any error is
// an [*Error].
func Parse(data []byte, opts ...Option) (*Verdict, error) { return parse(data, "", opts) }

// Read is [Parse] for a stream. It stops reading at the size limit.
func Read(r io.Reader, opts ...Option) (*Verdict, error) {
	limit := min(int64(limitsOf(opts).InputBytes), math.MaxInt64-1)
	data, err := io.ReadAll(io.LimitReader(r, limit+1))
	if err != nil {
		return nil, fmt.Errorf("reading the verdict: %w", err)
	}
	return Parse(data, opts...)
}

// parse reads data in the given format, or in the one that it detects.
func parse(data []byte, format Format, opts []Option) (*Verdict, error) {
	d, err := load(data, limitsOf(opts))
	if err == nil {
		if format == "" {
			format = d.detect()
		}
		err = d.read(format)
	}
	if err != nil {
		if format == Dual && err.Reason == Malformed {
			err.Guard = cmp.Or(err.Guard, lastGuard)
		}
		return nil, err
	}
	return new(d.verdict), nil // A copy, which does not keep the input alive.
}

func (d *document) read(format Format) *Error {
	readers[format](d)
	d.verdict.dropNoise()
	d.verdict.Format, d.verdict.Decision = format, cmp.Or(d.verdict.Decision, Comment)
	// Validation names native fields. In another format it would repeat the
	// reader's complaints under names that the input does not have.
	if d.fatal == nil && (format == Native || len(d.problems) == 0) {
		d.validate()
	}
	return d.err()
}

// detect tells the format by keys that no other format has. What it does not
// recognise is left to the native reader to explain.
func (d *document) detect() Format {
	if len(d.roots) == 0 {
		return Native
	}
	root := d.roots[0]
	if root.kind == list {
		return detectList(root)
	}
	if root.kind != mapping {
		return Native
	}
	o := root.object()
	// The first three have no "findings", so beside it their keys are harmless extras.
	bare := !o.has("findings")
	dual := o.has("reviewer_a", "reviewer_b", "incomplete_reason") || o.has(dualBuckets...)
	switch {
	case dual && (bare || o.has("verdict")), bare && o.has("verdict") && o.has("round"):
		return Dual
	case bare && o.has("runs"):
		return SARIF
	case bare && slices.ContainsFunc(d.roots, isRDJSON):
		return RDJSON
	case o.has("botPrefix", "outputFormatMarkdown"), o.has("prNumber") && o.has("reviewType") && o.has("verdict"):
		return Graded
	case o.has("existing_comment_actions", "finding_set_hash"):
		return ADK
	}
	return Native
}

func detectList(root value) Format {
	format := Workbench // Its clean review is an empty list.
	for row := range root.items() {
		if row.kind == mapping && row.object().has("anchor") {
			return Workbench
		}
		if row.index == 0 && isRDJSON(row) && row.get("location").object().has("path") {
			return RDJSON
		}
		format = Native
		if row.index >= root.doc.limits.Findings {
			break
		}
	}
	return format
}
