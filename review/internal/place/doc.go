// Package place decides where each finding belongs. The input, the code and the
// forge's capabilities go into [Findings]. Out comes one [Finding] for each, with
// the repository's path and the head's lines, a key, an exact fix, and a [Placement]:
// on lines, on a file, in the summary, merged into another, or withheld.
//
// Nothing here depends on what is on the pull request already.
package place
