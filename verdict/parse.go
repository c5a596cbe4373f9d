package verdict

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/reviewpost/reviewpost/verdict/internal/tree"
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
	limits := limitsOf(opts)
	loaded, err := tree.Load(data, limits)
	if err != nil {
		return nil, errorOf(err)
	}
	d := &document{Document: loaded, limits: limits, sources: map[string][]tree.Value{}}
	if format == "" {
		format = d.detect()
	}
	if err := d.read(format); err != nil {
		return nil, err
	}
	return new(d.verdict), nil // A copy, which does not keep the input alive.
}

func (d *document) read(format Format) *Error {
	readers[format](d)
	d.verdict.dropNoise()
	d.verdict.Linter = format.Linter()
	d.verdict.Format, d.verdict.Decision = format, cmp.Or(d.verdict.Decision, Comment)
	// Validation names native fields. In another format it would repeat the
	// reader's complaints under names that the input does not have.
	if !d.Stopped() && (format == Native || d.err() == nil) {
		d.validate()
	}
	d.checkEnding()
	return d.err()
}

// detect tells the format by keys that no other format has. What it does not
// recognise is left to the native reader to explain.
func (d *document) detect() Format {
	if len(d.Roots) == 0 {
		return Native
	}
	root := d.Roots[0]
	if root.Kind == tree.List {
		return d.detectList(root)
	}
	if root.Kind != tree.Mapping {
		return Native
	}
	o := root.Object()
	// The first three have no "findings", so beside it their keys are harmless extras.
	bare := !o.Has("findings")
	dual := o.Has("reviewer_a", "reviewer_b", "incomplete_reason") || o.Has(dualBuckets...)
	switch {
	case dual && (bare || o.Has("verdict")), bare && o.Has("verdict") && o.Has("round"):
		return Dual
	case bare && o.Has("runs"):
		return SARIF
	case bare && slices.ContainsFunc(d.Roots, isRDJSON):
		return RDJSON
	case o.Has("botPrefix", "outputFormatMarkdown"), o.Has("prNumber") && o.Has("reviewType") && o.Has("verdict"):
		return Graded
	case o.Has("existing_comment_actions", "finding_set_hash"):
		return ADK
	}
	return Native
}

func (d *document) detectList(root tree.Value) Format {
	format := Workbench // Its clean review is an empty list.
	for row := range root.Items() {
		if row.Kind == tree.Mapping && row.Object().Has("anchor") {
			return Workbench
		}
		if row.Index == 0 && isRDJSON(row) && row.Get("location").Object().Has("path") {
			return RDJSON
		}
		format = Native
		if row.Index >= d.limits.Findings {
			break
		}
	}
	return format
}
