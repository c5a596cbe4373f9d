package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"slices"
	"time"
)

type bench struct {
	*settings
	workshop
}

// A result is what a tool's runs cost, and the state in which they left the pull request.
type result struct {
	tool *tool
	cost
	faults
}

// A comparison is one row on one forge, with a result for each tool.
type comparison struct {
	row
	forge   string
	results []result
}

func (b *bench) measureForge(ctx context.Context, name string, r *report) (err error) {
	chosen := slices.DeleteFunc(slices.Clone(scenarios), func(sc scenario) bool {
		return !slices.Contains(b.scenarios, sc.name) || !slices.Contains(sc.forges, name)
	})
	if len(chosen) == 0 {
		return nil
	}
	f, err := startForge(ctx, name)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, f.stop()) }()

	for _, sc := range chosen {
		comparisons, err := b.compare(ctx, name, f, sc)
		if err != nil {
			return fmt.Errorf("%s on %s: %w", sc.name, name, err)
		}
		r.comparisons = append(r.comparisons, comparisons...)
	}
	return nil
}

// toolsFor returns ours, and then the peers. Only on Gitea do others' threads cost
// requests that -own-threads saves.
func toolsFor(sc scenario, forge string) []*tool {
	tools := []*tool{reviewpost}
	if sc.crowded && forge == gitea {
		tools = append(tools, ownThreads)
	}
	return append(tools, peers[forge]...)
}

// compare lets the tools take turns, so that a busy moment does not fall on one alone.
func (b *bench) compare(ctx context.Context, name string, f forge, sc scenario) ([]comparison, error) {
	tools := toolsFor(sc, name)
	for _, t := range tools {
		if err := b.build(ctx, t); err != nil {
			return nil, err
		}
	}
	histories := map[*tool][][]result{}
	for repeat := range b.repeats {
		log.Printf("%s: %s, %d of %d", name, sc.name, repeat+1, b.repeats)
		for _, t := range tools {
			history, err := b.play(ctx, f, sc, t)
			if err != nil {
				return nil, err
			}
			histories[t] = append(histories[t], history)
		}
	}
	var comparisons []comparison
	for _, row := range sc.rows {
		c := comparison{row: row, forge: name}
		for _, t := range tools {
			c.results = append(c.results, row.summarise(t, histories[t]))
		}
		comparisons = append(comparisons, c)
	}
	return comparisons, nil
}

// summarise takes the median cost of the repeats, and their worst audit.
func (r row) summarise(t *tool, histories [][]result) result {
	summary := result{tool: t}
	costs := make([]cost, len(histories))
	for i, history := range histories {
		for _, run := range history[r.first : r.last+1] {
			costs[i], summary.faults = costs[i].plus(run.cost), summary.worst(run.faults)
		}
	}
	summary.cost = medianCost(costs)
	return summary
}

// play returns a result for each of the scenario's runs.
func (b *bench) play(ctx context.Context, f forge, sc scenario, t *tool) ([]result, error) {
	pr, err := f.open(ctx, sc.runs[0], sc.crowded)
	if err != nil {
		return nil, err
	}
	// One address serves every run, since it is part of the links that a tool posts.
	p, err := startProxy(pr.address().origin, b.delay)
	if err != nil {
		return nil, err
	}
	defer p.stop()

	var history []result
	for i, c := range sc.runs {
		if i > 0 && c != sc.runs[i-1] {
			if err := pr.push(ctx, c.head()); err != nil {
				return nil, err
			}
		}
		spent, err := b.post(ctx, t, p, pr.address(), c.rdjsonl())
		if err != nil {
			return nil, fmt.Errorf("run %d of %s: %w", i+1, t.name, err)
		}
		postings, err := pr.postings(ctx)
		if err != nil {
			return nil, err
		}
		history = append(history, result{t, spent, audit(c, postings)})
	}
	return history, nil
}

// post times one process, from its start to its exit.
func (b *bench) post(ctx context.Context, t *tool, p *proxy, a address, input []byte) (cost, error) {
	a.origin = p.URL
	cmd := b.command(ctx, t, a, input)
	start := time.Now()
	err := execute(cmd)
	wall, exchanges := time.Since(start), p.take()

	if b.trace {
		log.Printf("%s took %d ms", t.name, wall.Milliseconds())
		for _, e := range exchanges {
			log.Printf("%6d %6d  %s", e.start.Sub(start).Milliseconds(), e.end.Sub(start).Milliseconds(), e.request)
		}
	}
	return costOf(wall, exchanges), err
}
