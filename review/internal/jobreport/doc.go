// Package jobreport shows findings in a CI job, for a token that may not post.
// Findings go in, and out comes a job summary or GitHub Actions' annotations.
package jobreport
