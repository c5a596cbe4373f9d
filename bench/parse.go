package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"slices"
	"strings"
	"testing"

	peerdiff "github.com/reviewdog/reviewdog/diff"

	"github.com/reviewpost/reviewpost/anchor"
)

const (
	parseScenario = "parse"

	lookUps     = 50
	lookUpFiles = 20
)

// parsing sets three ways of going through one diff side by side.
type parsing struct {
	source           string
	size, files      int
	ours, peer, scan []testing.BenchmarkResult
}

type lookUp struct {
	path string
	line int
}

func measureParsing(ctx context.Context, s *settings, dir string) (*parsing, error) {
	p := &parsing{source: s.diff}
	var diff []byte
	var err error
	if s.diff != "" {
		diff, err = os.ReadFile(s.diff)
	} else {
		p.source = "a renaming across Go's own source"
		diff, err = diffOfGo(ctx, dir)
	}
	if err != nil {
		return nil, err
	}
	wanted, err := p.chooseLookUps(diff)
	if err != nil {
		return nil, err
	}
	if err := resolveAll(diff, wanted); err != nil {
		return nil, fmt.Errorf("anchor and reviewdog disagree about %s: %w", p.source, err)
	}
	for repeat := 0; repeat < s.repeats && ctx.Err() == nil; repeat++ {
		log.Printf("parse, %d of %d", repeat+1, s.repeats)
		p.ours = append(p.ours, timed(func() { _ = resolveAll(diff, wanted) }))
		p.peer = append(p.peer, timed(func() { _, _ = peerdiff.ParseMultiFile(bytes.NewReader(diff)) }))
		p.scan = append(p.scan, timed(func() { scanLines(diff) }))
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return p, nil
}

// chooseLookUps takes added lines, as the peer reads them, from evenly spaced files.
func (p *parsing) chooseLookUps(diff []byte) ([]lookUp, error) {
	files, err := peerdiff.ParseMultiFile(bytes.NewReader(diff))
	if err != nil {
		return nil, err
	}
	p.size, p.files = len(diff), len(files)
	var added [][]lookUp
	for _, f := range files {
		var lines []lookUp
		for _, h := range f.Hunks {
			for _, l := range h.Lines {
				if l.Type == peerdiff.LineAdded {
					lines = append(lines, lookUp{strings.TrimPrefix(f.PathNew, "b/"), l.LnumNew})
				}
			}
		}
		added = append(added, lines)
	}
	added = slices.DeleteFunc(added, func(lines []lookUp) bool { return len(lines) == 0 })
	if len(added) < lookUpFiles {
		return nil, fmt.Errorf("%s adds lines to %d files; the look-ups need %d", p.source, len(added), lookUpFiles)
	}
	wanted := make([]lookUp, lookUps)
	for i := range wanted {
		lines := added[i%lookUpFiles*len(added)/lookUpFiles]
		wanted[i] = lines[i*len(lines)/lookUps]
	}
	return wanted, nil
}

func resolveAll(diff []byte, wanted []lookUp) error {
	m, err := anchor.Parse(diff)
	if err != nil {
		return err
	}
	for _, w := range wanted {
		if _, err := m.Resolve(w.path, w.line, w.line); err != nil {
			return err
		}
	}
	return nil
}

// scanLines visits every line and does nothing with it.
func scanLines(diff []byte) {
	for end := 0; end >= 0; diff = diff[end+1:] {
		end = bytes.IndexByte(diff, '\n')
	}
}

func timed(work func()) testing.BenchmarkResult {
	return testing.Benchmark(func(b *testing.B) {
		for b.Loop() {
			work()
		}
	})
}

func (p *parsing) print(w io.Writer) {
	const million = 1e6
	millis := func(r []testing.BenchmarkResult) float64 {
		return float64(median(r, testing.BenchmarkResult.NsPerOp)) / million
	}
	megabytes := func(r []testing.BenchmarkResult) float64 {
		return float64(median(r, testing.BenchmarkResult.AllocedBytesPerOp)) / million
	}
	fmt.Fprintf(w, "\n## Reading a diff\n\n%.1f MB and %d files, from %s.\n", float64(p.size)/million, p.files, p.source)
	printHeader(w, "Work", "Time", "Speed against reviewdog", "Allocated")
	row := func(name string, r []testing.BenchmarkResult) {
		printRow(w, name, fmt.Sprintf("%.1f ms", millis(r)), fmt.Sprintf("%.1fx", millis(p.peer)/millis(r)), fmt.Sprintf("%.2f MB", megabytes(r)))
	}
	row(fmt.Sprintf("`anchor.Parse` and %d look-ups in %d files", lookUps, lookUpFiles), p.ours)
	row("reviewdog v0.20.3's parser, with no look-up", p.peer)
	row("A line scan", p.scan)

	speed, thrift := millis(p.peer)/millis(p.ours), megabytes(p.peer)/megabytes(p.ours)
	fmt.Fprintf(w, "\nThat is %.1fx the speed of reviewdog's parser, with 1/%.0f of its allocation.\n", speed, thrift)
}
