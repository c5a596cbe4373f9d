package connect

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/reviewpost/reviewpost/review"
)

// A Fallback shows findings in a workflow's own job, as annotations and in its summary.
type Fallback struct{ summaryFile string }

// FallbackFor reports whether a call wrote nothing because its token may not, as for a
// fork's pull request, in a job of GitHub Actions or Gitea Actions.
func FallbackFor(res *review.Result, getenv func(string) string) (Fallback, bool) {
	env := readEnvironment(getenv)
	f := Fallback{env.getenv("GITHUB_STEP_SUMMARY")}
	inWorkflow := env.job.inWorkflow || f.summaryFile != ""
	return f, inWorkflow && res.Reason == review.ReasonForbidden && !res.Posted
}

// Show writes the plan's annotations to the job's log, and adds its findings to the
// job's summary.
func (f Fallback) Show(plan *review.Plan, log io.Writer) error {
	if _, err := io.WriteString(log, plan.Annotations()); err != nil || f.summaryFile == "" {
		return err
	}
	file, err := os.OpenFile(f.summaryFile, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return fmt.Errorf("the job summary: %w", err)
	}
	_, err = file.WriteString(plan.Markdown())
	return errors.Join(err, file.Close())
}
