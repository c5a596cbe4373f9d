// Command giteapeer runs the Gitea reporter of a later reviewdog than the one whose
// command the benchmark builds. It takes the same variables as that command, and
// rdjsonl on standard input.
package main

import (
	"context"
	"log"
	"os"

	sdk "gitea.dev/sdk"
	"github.com/reviewdog/reviewdog"
	"github.com/reviewdog/reviewdog/cienv"
	"github.com/reviewdog/reviewdog/filter"
	"github.com/reviewdog/reviewdog/parser"
	"github.com/reviewdog/reviewdog/service/gitea"
)

const toolName = "lint"

func main() {
	if err := report(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func report(ctx context.Context) error {
	job, _, err := cienv.GetBuildInfo()
	if err != nil {
		return err
	}
	client, err := sdk.NewClient(os.Getenv("GITEA_ADDRESS"), sdk.SetToken(os.Getenv("REVIEWDOG_GITEA_API_TOKEN")))
	if err != nil {
		return err
	}
	if err := client.CheckServerVersionConstraint(ctx, ">=1.17.0"); err != nil {
		return err
	}
	pr, err := gitea.NewGiteaPullRequest(client, job.Owner, job.Repo, int64(job.PullRequest), job.SHA, "", toolName)
	if err != nil {
		return err
	}
	comments := reviewdog.MultiCommentService(pr, reviewdog.NewRawCommentWriter(os.Stdout))
	dog := reviewdog.NewReviewdog(toolName, parser.NewRDJSONLParser(), comments, pr, filter.ModeDefault, reviewdog.FailLevelNone)
	return dog.Run(ctx, os.Stdin)
}
