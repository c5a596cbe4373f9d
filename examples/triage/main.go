// Triage puts a person between a reviewer and a pull request.
//
//	triage [-forge KIND] [-head SHA] [-name BOT] PR_URL FILE
//
// It shows each new finding in FILE to accept, reject or edit, in $EDITOR if that
// is set and otherwise as a typed line. It then walks the plan, strikes the steps that
// are declined, and asks once more before it writes. Quitting or ending the input
// posts nothing, and nothing is approved without a yes to that very step.
//
// The token is REVIEWPOST_TOKEN, or else the forge's usual variable.
package main

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/provider/connect"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

func main() {
	log.SetFlags(0)
	forge := flag.String("forge", "", "the `kind` of forge, if the URL does not give it away")
	head := flag.String("head", "", "the `commit` that was reviewed, if the file does not say")
	name := flag.String("name", "", "the `bot` to post as (default: the file's tool)")
	flag.Parse()
	if flag.NArg() != 2 {
		log.Fatal("usage: triage [-forge KIND] [-head SHA] [-name BOT] PR_URL FILE")
	}

	target, err := connect.Open(flag.Arg(0), os.Getenv, connect.WithKind(connect.Kind(*forge)))
	if err != nil {
		log.Fatal(err)
	}
	data, err := os.ReadFile(flag.Arg(1))
	if err != nil {
		log.Fatal(err)
	}
	v, err := verdict.Parse(data)
	if err != nil {
		log.Fatal(err)
	}
	t := &terminal{in: bufio.NewReader(os.Stdin), out: os.Stdout, editor: strings.Fields(os.Getenv("EDITOR"))}
	if err := run(context.Background(), t, target, v, review.WithHead(*head), review.WithBotName(*name)); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, t *terminal, target *connect.Target, v *verdict.Verdict, opts ...review.Option) error {
	poster, err := review.NewPoster(target.Provider, review.WithApproval(), review.Options(opts...))
	if err != nil {
		return err
	}

	// Triage comes before the pull request is read, so look first: nobody should
	// go through a verdict that is stale, or posted already.
	plan, err := poster.Plan(ctx, target.Ref, v)
	if err == nil && len(plan.Steps) > 0 {
		plan, err = poster.Plan(ctx, target.Ref, v, review.WithTriage(onlyNew(plan.Result, t.triage)))
	}
	if err == nil {
		err = walkAndApply(ctx, t, poster, plan)
	}
	if errors.Is(err, errQuit) {
		fmt.Fprintln(t.out, "Nothing was posted.")
		return nil
	}
	return err
}

// onlyNew spares the person the findings that a dry run found to be out of scope,
// or to have a thread. A linter may report thousands.
func onlyNew(dryRun *review.Result, ask review.Triage) review.Triage {
	// Triage sees the findings in order, apart from the suppressed.
	rows := slices.DeleteFunc(slices.Clone(dryRun.Findings), func(row review.FindingResult) bool {
		return row.Reason == review.ReasonSuppressed
	})
	return func(ctx context.Context, f *verdict.Finding) (bool, error) {
		reason := rows[0].Reason
		rows = rows[1:]
		if reason == review.ReasonOutOfScope || reason == review.ReasonHasThread {
			return true, nil
		}
		return ask(ctx, f)
	}
}

func walkAndApply(ctx context.Context, t *terminal, poster *review.Poster, plan *review.Plan) error {
	if len(plan.Steps) == 0 {
		fmt.Fprintln(t.out, "There is nothing to post.")
		return nil
	}
	if err := walk(t, plan); err != nil {
		return err
	}
	post, err := t.confirm(fmt.Sprintf("\nPost to %s?", plan.Ref()))
	if err != nil {
		return err
	}
	if !post {
		return errQuit
	}

	res, err := poster.Apply(ctx, plan)
	fmt.Fprintln(t.out, res, res.URL)
	return err
}

// walk strikes the steps that the person declines.
func walk(t *terminal, plan *review.Plan) error {
	for i, step := range plan.Steps {
		fmt.Fprintf(t.out, "\nStep %d of %d: %s", i+1, len(plan.Steps), step)
		question := "Keep this step?"
		if step.Kind == review.StepApprove {
			question = "Approve the pull request?"
		}
		keep, err := t.confirm(question)
		if err != nil {
			return err
		}
		if keep {
			continue
		}
		if err := plan.Strike(step.ID); err != nil {
			fmt.Fprintln(t.out, "The step stays:", err)
		}
	}
	return nil
}
