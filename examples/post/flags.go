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
)

type flags struct {
	forge, account, head, name, preset, root, scope, diff    string
	complete, incremental, approve, ownThreads, dryRun, json bool

	formats, patterns []string

	url   string
	files []string
}

const usage = `usage: post [flags] [PR_URL] FILE...
       post -diff DIFF_FILE [flags] FILE...`

// parseFlags returns the flags that it has read even when it fails.
func parseFlags(args []string, help io.Writer) (*flags, error) {
	f := &flags{}
	set := flag.NewFlagSet("post", flag.ContinueOnError)
	set.SetOutput(io.Discard)
	set.StringVar(&f.forge, "forge", "", "the `kind` of forge, where the URL does not tell: github, azuredevops, bitbucket, gitlab or gitea")
	set.StringVar(&f.account, "account", "", "the `id` of the token's account, if the token cannot ask")
	set.StringVar(&f.head, "head", "", "the `commit` that was analysed, if FILE does not say (default: CI's checkout)")
	set.StringVar(&f.name, "name", "", "the `bot`'s name (default: the tool in FILE, and the root)")
	set.StringVar(&f.preset, "preset", "", "a workflow's layout and rules, by `name`: "+strings.Join(preset.Names(), ", "))
	set.StringVar(&f.root, "root", "", "the `folder` that FILE's paths are relative to, or the checkout's absolute path (default: the working directory)")
	set.StringVar(&f.scope, "scope", "", "which findings to post, as a `scope`: added, hunks, files or all (default: added for linters, else all)")
	set.StringVar(&f.diff, "diff", "", "post to an in-memory pull request made from this diff `file`, and print it")
	set.Func("format", formatUsage(), appendTo(&f.formats))
	set.Func("efm", "read FILE by an errorformat `pattern`, such as %f:%l:%c: %m; repeat it for several", appendTo(&f.patterns))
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
	f.files = operands
	if len(operands) > 0 && isURL(operands[0], len(operands) > 1 && f.diff == "") {
		f.url, f.files = operands[0], operands[1:]
	}
	if len(f.files) == 0 || f.url != "" && f.diff != "" {
		return f, badInput(fmt.Errorf("got %d arguments\n%s", len(operands), usage))
	}
	return f, nil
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
	when(f.complete, review.WithComplete())
	when(f.incremental, review.WithIncremental())
	when(f.approve, review.WithApproval())
	when(f.ownThreads, review.WithOwnThreadsOnly())
	when(p.terminal && f.diff == "", review.WithLogger(slog.New(slog.NewTextHandler(p.stderr, nil))))
	return opts, nil
}
