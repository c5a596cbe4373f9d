// Package verdict is the model of a code review, and reads it from the files
// that reviewers write.
//
// A [Verdict] holds a reviewer's [Finding] values, its decision and summary, and
// an [Action] for any existing thread that it wants answered or resolved. Build
// one in code and check it with [Verdict.Validate], or read one with [Parse],
// which recognises each [Format]:
//
//   - the native format, in JSON or YAML, which [ModelSchema] describes for a model;
//   - what linters, compilers and formatters print: SARIF, rdjson, Checkstyle XML,
//     Code Climate, CI commands, compiler-style text, a unified diff and more;
//   - the files of four review workflows: [ParseDual], [ParseWorkbench],
//     [ParseGraded] and [ParseADK].
//
// [WithFormat] names a format, [WithErrorformat] describes another, and [Combine]
// makes one review of several.
//
// A reader keeps every finding or refuses the input. It forgives how files are
// saved and typed, and finds the verdict in a model's prose or an API's reply. A
// field that it cannot read is named in [Verdict.Notes]. It refuses what it could
// only guess at, such as a repeated key or a second verdict. A refusal is an
// [*Error] with a stable [Reason] and the path and position of each bad field.
// [Limits] bound the input.
//
// An input with no findings is not always a clean review. [Verdict.Failure] marks
// a run that crashed, was cut off or met a syntax error, and
// [Verdict.SummaryOnly] an input with no list of findings and no decision.
//
// The package knows nothing of the pull request, so it does not check that paths
// and lines exist, and it keeps a linter's column edits as they are. A verdict is
// untrusted data: nothing in it can approve or merge.
package verdict
