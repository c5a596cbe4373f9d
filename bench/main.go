// Command bench runs reviewpost and reviewdog on identical pull requests, and
// prints what each cost and what it left there, as Markdown:
//
//	go run -C bench .
//	go run -C bench . -scenario life -forge github -repeats 5
//
// Both tools are whole processes with default options, except that reviewpost has
// -complete, since reviewdog always clears what is fixed. They are told the same name
// and format, read the same rdjsonl and reach the forge through a loopback proxy that
// delays every request. Gitea is a real server: the binary that REVIEWPOST_GITEA names,
// or "gitea" on the PATH. The other forges are this project's fakes. Nothing leaves
// the machine, apart from the go command's fetching of modules.
//
// The exit status is 1 only when something could not be measured.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/reviewpost/reviewpost/internal/realgitea"
)

type settings struct {
	scenarios, forges []string
	repeats           int
	delay             time.Duration
	complete, trace   bool
	diff              string
}

func main() {
	log.SetFlags(0)
	s := parseFlags()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, s)
	stop()
	if err != nil {
		log.Fatal("bench: ", err)
	}
}

func parseFlags() *settings {
	s := &settings{forges: forgeNames}
	for _, sc := range scenarios {
		s.scenarios = append(s.scenarios, sc.name)
	}
	s.scenarios = append(s.scenarios, parseScenario)

	selectFlag("scenario", &s.scenarios)
	selectFlag("forge", &s.forges)
	flag.IntVar(&s.repeats, "repeats", 3, "how many times to measure each figure")
	flag.DurationVar(&s.delay, "delay", 50*time.Millisecond, "what the proxy adds to each request")
	flag.BoolVar(&s.complete, "complete", true, "let reviewpost retire what is no longer reported, as reviewdog does")
	flag.BoolVar(&s.trace, "trace", false, "list every request on standard error")
	flag.StringVar(&s.diff, "diff", "", "the `file` to parse (default: 20 MB that git makes from Go's own source)")
	flag.Parse()
	if s.repeats < 1 || flag.NArg() > 0 {
		log.Print("bench takes no arguments, and -repeats must be at least 1")
		flag.Usage()
		os.Exit(2)
	}
	return s
}

// selectFlag adds a flag that narrows a list.
func selectFlag(name string, list *[]string) {
	all := *list
	flag.Func(name, "a `list` from "+strings.Join(all, ",")+" (default: all)", func(value string) error {
		*list = strings.Split(value, ",")
		for _, item := range *list {
			if !slices.Contains(all, item) {
				return fmt.Errorf("there is no %s %q", name, item)
			}
		}
		return nil
	})
}

func run(ctx context.Context, s *settings) error {
	dir, err := os.MkdirTemp("", "reviewpost-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)

	b := &bench{settings: s, workshop: workshop{dir: dir}}
	r := &report{settings: s}
	fmt.Printf("%s, %s/%s, %d cores. Medians of %d.\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), s.repeats)
	// What was measured before a failure is still worth having.
	defer r.print(os.Stdout)

	for _, name := range s.forges {
		if err := b.measureForge(ctx, name, r); errors.Is(err, realgitea.ErrNotInstalled) {
			r.skipped = append(r.skipped, fmt.Sprintf("Gitea was skipped: %v.", err))
		} else if err != nil {
			return cmp.Or(ctx.Err(), err)
		}
	}
	if slices.Contains(s.scenarios, parseScenario) {
		r.parsing, err = measureParsing(ctx, s, dir)
	}
	return err
}
