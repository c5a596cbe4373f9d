package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/review/preset"
	"github.com/reviewpost/reviewpost/verdict"
)

type flags struct {
	forge, account, head, name, preset, root, scope, diff    string
	complete, incremental, approve, ownThreads, dryRun, json bool

	failOn, minSeverity      string
	status, pending, history bool

	formats, patterns, excluded []string

	url   string
	files []string
}

const usage = `usage: post [flags] [PR_URL] FILE...
       post -diff DIFF_FILE [flags] FILE...
       post -pending -name BOT [flags] [PR_URL]
       post -history [flags] [PR_URL]`

// parseFlags returns the flags that it has read even when it fails.
func parseFlags(args []string, help io.Writer) (*flags, error) {
	f := &flags{}
	set := flag.NewFlagSet("post", flag.ContinueOnError)
	set.SetOutput(io.Discard)
	set.StringVar(&f.forge, "forge", "", "the `kind` of forge, where the URL does not tell: github, azuredevops, bitbucket, gitlab or gitea")
	set.StringVar(&f.account, "account", "", "the `id` of the token's account, if the token cannot ask (default: REVIEWPOST_ACCOUNT)")
	set.StringVar(&f.head, "head", "", "the `commit` that was analysed, if FILE does not say (default: CI's checkout)")
	set.StringVar(&f.name, "name", "", "the `bot`'s name (default: the tool in FILE, and the root)")
	set.StringVar(&f.preset, "preset", "", "a workflow's layout and rules, by `name`: "+strings.Join(preset.Names(), ", "))
	set.StringVar(&f.root, "root", "", "the `folder` that FILE's paths are relative to, or the checkout's absolute path (default: the working directory)")
	set.StringVar(&f.scope, "scope", "", "which findings to post, as a `scope`: added, hunks, files or all (default: added for linters, else all)")
	set.StringVar(&f.diff, "diff", "", "post to an in-memory pull request made from this diff `file`, and print it")
	set.Func("format", formatUsage(), appendTo(&f.formats))
	set.Func("efm", "read FILE by an errorformat `pattern`, such as %f:%l:%c: %m; repeat it for several", appendTo(&f.patterns))
	set.StringVar(&f.minSeverity, "min-severity", "", "withhold findings below this `severity`: critical, high, medium or low")
	set.Func("exclude", "leave out the files that match this `glob`, as in .gitignore; repeat it for several", appendTo(&f.excluded))
	set.StringVar(&f.failOn, "fail-on", "", "exit with 4 if an open finding has this `severity` or a higher one, or the run did not finish")
	set.BoolVar(&f.status, "status", false, "set a commit status from the gate, which is at high without -fail-on")
	set.BoolVar(&f.pending, "pending", false, "only mark the status as pending, until a run with -status and the same -name")
	set.BoolVar(&f.history, "history", false, "only print what has happened on the pull request, as JSON")
	set.BoolVar(&f.complete, "complete", false, "FILE is all there is to say, so retire what it no longer reports")
	set.BoolVar(&f.incremental, "incremental", false, "FILE reviews what changed since the last review, so it may lift a block, and ends findings only by its actions")
	set.BoolVar(&f.approve, "approve", false, "approve when FILE does and nothing blocks")
	set.BoolVar(&f.ownThreads, "own-threads", false, "look for repeats in this bot's threads only")
	set.BoolVar(&f.dryRun, "dry-run", false, "print the plan and write nothing")
	set.BoolVar(&f.json, "json", false, "print the result alone, as JSON")

	// Flags may also follow the URL or the file.
	var operands []string
	for len(args) > 0 {
		if err := set.Parse(args); errors.Is(err, flag.ErrHelp) {
			fmt.Fprintln(help, usage)
			set.SetOutput(help)
			set.PrintDefaults()
			return f, err
		} else if err != nil {
			f.json = f.json || slices.Contains(set.Args(), "-json") || slices.Contains(set.Args(), "--json")
			return f, badInput(fmt.Errorf("%w\n%s", err, usage))
		}
		n := min(1, set.NArg())
		operands, args = append(operands, set.Args()[:n]...), set.Args()[n:]
	}
	if f.pending || f.history {
		return f, f.takeURLAlone(operands)
	}
	f.files = operands
	if len(operands) > 0 && isURL(operands[0], len(operands) > 1 && f.diff == "") {
		f.url, f.files = operands[0], operands[1:]
	}
	if len(f.files) == 0 || f.url != "" && f.diff != "" {
		return f, badInput(fmt.Errorf("got %d arguments\n%s", len(operands), usage))
	}
	return f, nil
}

// takeURLAlone checks the arguments of the modes that read no FILE.
func (f *flags) takeURLAlone(operands []string) error {
	switch {
	case f.pending && f.history, f.diff != "", len(operands) > 1, len(operands) == 1 && !isURL(operands[0], true):
		return badInput(fmt.Errorf("-pending and -history each go alone, with no FILE and no -diff\n%s", usage))
	case f.pending && f.name == "":
		return badInput(errors.New("-pending needs -name, and the run with -status needs the same: without one, the status is named after FILE's tool"))
	}
	f.url = strings.Join(operands, "")
	return nil
}

func (f *flags) options(p process) ([]review.Option, error) {
	var opts []review.Option
	if f.preset != "" {
		opt, err := preset.Named(f.preset)
		if err != nil {
			return nil, err
		}
		opts = append(opts, opt)
	}
	when := func(given bool, opt review.Option) {
		if given {
			opts = append(opts, opt)
		}
	}
	when(f.head != "", review.WithHead(f.head))
	when(f.name != "", review.WithBotName(f.name))
	when(f.root != "", review.WithRoot(f.root))
	when(f.scope != "", review.WithScope(review.Scope(f.scope)))
	when(f.minSeverity != "", review.WithMinSeverity(verdict.Severity(f.minSeverity)))
	when(len(f.excluded) > 0, review.WithExclude(f.excluded...))
	when(f.failOn != "", review.WithGate(verdict.Severity(f.failOn)))
	when(f.status, review.WithStatus())
	when(f.complete, review.WithComplete())
	when(f.incremental, review.WithIncremental())
	when(f.approve, review.WithApproval())
	when(f.ownThreads, review.WithOwnThreadsOnly())
	when(p.terminal && f.diff == "", review.WithLogger(slog.New(slog.NewTextHandler(p.stderr, nil))))
	return opts, nil
}
