package main

import (
	"cmp"
	"fmt"
	"slices"
)

// A target is a claim about one row.
type target struct {
	text string

	// forge is empty for every forge.
	forge string
	tool  *tool

	// judge gets the better peer, which is zero where there is none.
	judge func(ours, peer result) (measured string, met bool)
}

func (t target) on(forge string) target { t.forge = forge; return t }
func (t target) by(tool *tool) target   { t.tool = tool; return t }

func (t target) holdsOn(forge string) bool { return t.forge == "" || t.forge == forge }

func faster(times float64) target {
	text := fmt.Sprintf("%gx faster", times)
	if times == 1 {
		text = "no slower"
	}
	return target{text: text, tool: reviewpost, judge: func(ours, peer result) (string, bool) {
		ratio := peer.wall.Seconds() / ours.wall.Seconds()
		return fmt.Sprintf("%.2fx the speed of %s", ratio, peer.tool.name), ratio >= times
	}}
}

func atMost(limit int, what string, count func(result) int) target {
	text := fmt.Sprintf("%s: at most %d", what, limit)
	if limit == 0 {
		text = what + ": none"
	}
	return target{text: text, tool: reviewpost, judge: func(ours, _ result) (string, bool) {
		return fmt.Sprint(count(ours)), count(ours) <= limit
	}}
}

func mostRequests(n int) target {
	return atMost(n, "requests", func(r result) int { return r.requests })
}
func mostWrites(n int) target { return atMost(n, "writes", func(r result) int { return r.writes }) }

func mostRoundTrips(n int) target {
	return atMost(n, "round trips", func(r result) int { return r.roundTrips })
}

// faultless holds for every row.
var faultless = atMost(0, "lost, duplicated or misplaced", func(r result) int { return r.lost + r.duplicated + r.misplaced })

// betterPeer returns the peer with the fewest faults, and of those the fastest.
func betterPeer(results []result) result {
	peers := slices.DeleteFunc(slices.Clone(results), func(r result) bool { return !r.tool.peer })
	if len(peers) == 0 {
		return result{}
	}
	return slices.MinFunc(peers, func(a, b result) int {
		return cmp.Or(cmp.Compare(a.total(), b.total()), cmp.Compare(a.wall, b.wall))
	})
}
