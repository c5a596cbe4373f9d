package verdict

import (
	"maps"
	"slices"

	"github.com/reviewdog/errorformat/fmts"

	"github.com/reviewpost/reviewpost/verdict/internal/tree"
)

// A Format is a kind of input file.
type Format string

// The formats of reviews.
const (
	Native    Format = "native"
	Dual      Format = "dual"
	Workbench Format = "workbench"
	Graded    Format = "graded"
	ADK       Format = "adk"
)

// The formats of linters and formatters.
const (
	SARIF       Format = "sarif"
	RDJSON      Format = "rdjson"
	Checkstyle  Format = "checkstyle"
	CodeClimate Format = "codeclimate" // Also GitLab Code Quality.
	ESLint      Format = "eslint"
	GolangCI    Format = "golangci"
	GitHub      Format = "github"      // Workflow commands, such as "::error".
	Azure       Format = "azure"       // Logging commands, "##vso[task.logissue]".
	Diff        Format = "diff"        // A formatter's unified diff.
	Lines       Format = "lines"       // Compiler-style text.
	Errorformat Format = "errorformat" // Text read by patterns. See [WithErrorformat].
)

// A reader is one row of the table of formats.
type reader struct {
	format  Format
	aliases []Format
	read    func(*document)

	// inTree recognises a format of JSON or YAML, and inText any other.
	inTree func(*document) bool
	inText func(string) bool

	// linter sets [Verdict.Linter], and tool is the one tool that writes the format.
	linter bool
	tool   string

	// silent says that a clean run may print nothing.
	silent bool
}

// readers returns the table of formats, in the order in which they are tried.
func readers() []reader {
	return []reader{
		{format: Dual, read: readDual, inTree: isDual},
		{format: SARIF, read: readSARIF, inTree: isSARIF, linter: true},
		{format: GolangCI, read: readGolangCI, inTree: isGolangCI, linter: true, tool: "golangci-lint"},
		{format: Workbench, read: readWorkbench, inTree: isWorkbench},
		{format: ESLint, read: readESLint, inTree: isESLint, linter: true, tool: "eslint", silent: true},
		{format: CodeClimate, aliases: []Format{"code-climate", "gitlab"}, read: readCodeClimate, inTree: isCodeClimate, linter: true, silent: true},
		{format: RDJSON, aliases: []Format{"rdjsonl"}, read: readRDJSON, inTree: holdsRDJSON, linter: true, silent: true},
		{format: Graded, read: readGraded, inTree: isGraded},
		{format: ADK, read: readADK, inTree: isADK},
		{format: Native, read: readNative, inTree: func(*document) bool { return true }},

		{format: Diff, read: readDiff, inText: isDiff, linter: true, silent: true},
		{format: Checkstyle, read: readCheckstyle, inText: isCheckstyle, linter: true},
		{format: GitHub, read: readGitHub, inText: isGitHub, linter: true, silent: true},
		{format: Azure, read: readAzure, inText: isAzure, linter: true, silent: true},
		{format: Lines, read: readLines, inText: isLines, linter: true, silent: true},
		{format: Errorformat, read: readErrorformat, inText: func(string) bool { return false }, linter: true, silent: true},
	}
}

// readerOf returns the row of a format, which is zero for an unknown one.
func readerOf(name Format) reader {
	for _, r := range readers() {
		if r.format == name || slices.Contains(r.aliases, name) {
			return r
		}
	}
	return reader{}
}

func formats() []Format {
	var all []Format
	for _, r := range readers() {
		all = append(all, r.format)
	}
	return all
}

// FormatNames returns the formats, and the errorformat presets, that [WithFormat]
// takes. Each list is sorted.
func FormatNames() (families, presets []string) {
	for _, format := range formats() {
		families = append(families, string(format))
	}
	slices.Sort(families)
	return families, slices.Sorted(maps.Keys(fmts.DefinedFmts()))
}

// Linter reports whether only linters write f. See [Verdict.Linter].
func (f Format) Linter() bool { return readerOf(f).linter }

// header returns the keys of the first value, which are none unless it is a mapping.
func (d *document) header() *tree.Object { return d.Root().PeekObject() }

// firstRecord returns the keys of the first item of a list, or of a stream of values.
func (d *document) firstRecord() *tree.Object {
	if root := d.Root(); root.Kind == tree.List {
		return root.First().PeekObject()
	}
	return d.header()
}
