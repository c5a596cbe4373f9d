package main

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

func TestAuditReadsEachFaultFromTheServer(t *testing.T) {
	f := startFake(github)
	defer f.listener.Close()
	c := change{perFile: 1}
	opened, err := f.open(t.Context(), c, false)
	if err != nil {
		t.Fatal(err)
	}
	pr, all := opened.(fakePR).pr, c.findings()
	post := func(by fakeforge.Account, f finding, offBy int) fakeforge.Thread {
		return pr.Comment(by, fakeforge.Position{Path: f.path, Line: f.line + offBy}, f.message)
	}
	const right, oneOff = 0, 1
	post(fakeforge.Reviewer, all[0], right)
	pr.Resolve(fakeforge.Bot, post(fakeforge.Bot, all[1], right).ID)
	pr.Comment(fakeforge.Bot, fakeforge.Position{}, "<!-- "+all[2].id+" -->\n\n[//]: # ("+all[2].id+")")
	pr.Comment(fakeforge.Bot, fakeforge.Position{}, "#### New threads (2)\n\n- "+all[2].message+"\n- "+all[9].message)
	post(fakeforge.Bot, all[3], oneOff)
	pr.Comment(fakeforge.Bot, fakeforge.Position{}, all[4].message+"\n"+all[5].message+"\n"+all[6].message)
	for _, f := range all[5:] {
		post(fakeforge.Bot, f, right)
	}

	c.pushes++
	if err := opened.push(t.Context(), c.head()); err != nil {
		t.Fatal(err)
	}
	postings, err := opened.postings(t.Context())
	if got, want := audit(c, postings), (faults{lost: 3, duplicated: 2, misplaced: 1}); err != nil || got != want {
		t.Errorf("audit = %+v, %v; want %+v", got, err, want)
	}
}

func TestACommentThatStaysBehindIsStranded(t *testing.T) {
	before := usual.findings()[0]
	pushed := change{perFile: 2, pushes: 1}
	stays := posting{before.message, before.path, before.code, lineOf(pushed.head()[before.path], before.line)}
	if got := audit(pushed, []posting{stays}); got != (faults{lost: 19, stranded: 1}) {
		t.Errorf("audit = %+v, want one stranded and the rest lost", got)
	}
}

func TestAFixedFindingIsStaleUnlessItSaysSo(t *testing.T) {
	all := usual.findings()
	postings := []posting{{body: all[0].message, path: all[0].path}, {body: "**Gone** as of `0aa8a32`.\n\n" + all[1].message, path: all[1].path}}
	if got := audit(change{perFile: 2, fixed: 20}, postings); got != (faults{stale: 1}) {
		t.Errorf("audit = %+v, want one stale", got)
	}
}

func TestFindingsCiteTheirCode(t *testing.T) {
	for _, sc := range scenarios {
		for _, c := range sc.runs {
			head := c.head()
			for i, f := range c.everFound() {
				if got := lineOf(head[f.path], f.line); (got == f.code) != (i >= c.fixed) {
					t.Fatalf("%s: %s is about %q, and on %q with %d fixed", sc.name, f.id, f.code, got, c.fixed)
				}
			}
		}
	}
}

func TestOverlappingRequestsShareARoundTrip(t *testing.T) {
	during := func(start, end int64, write bool) exchange {
		return exchange{start: time.UnixMilli(start), end: time.UnixMilli(end), write: write}
	}
	// A slow request runs beside a series of two, and then comes a write.
	log := []exchange{during(0, 200, false), during(1, 51, false), during(2, 53, false), during(54, 105, false), during(201, 260, true)}
	if got, want := costOf(0, log), (cost{requests: 5, roundTrips: 3, writes: 1}); got != want {
		t.Errorf("cost = %+v, want %+v", got, want)
	}
}

func TestProxyTellsWritesFromReads(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	p, err := startProxy(server.URL, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer p.stop()
	for _, c := range []struct {
		path, body string
		write      bool
	}{
		{"/api/graphql", `{"query": "query { mutation }"}`, false},
		{"/api/graphql", `{"query": " mutation { resolve }"}`, true},
		{"/_apis/git/repositories/shop/blobs", `["1"]`, false},
		{"/repos/example/shop/pulls/1/reviews", `{}`, true},
	} {
		reply, err := p.Client().Post(p.URL+c.path, "application/json", strings.NewReader(c.body))
		if err != nil {
			t.Fatal(err)
		}
		reply.Body.Close()
		if log := p.take(); len(log) != 1 || log[0].write != c.write {
			t.Errorf("%s %s was logged as %+v, want one with write = %t", c.path, c.body, log, c.write)
		}
	}
}

func TestTheBetterPeerIsRightBeforeItIsFast(t *testing.T) {
	quick := result{tool: giteaPeer, cost: cost{wall: 2 * time.Second}}
	slow := result{tool: laterGiteaPeer, cost: cost{wall: 5 * time.Second}}
	if got := betterPeer([]result{slow, quick}); got != quick {
		t.Errorf("of two without faults, the better is %v", got)
	}
	quick.duplicated = 20
	if got := betterPeer([]result{slow, quick}); got != slow {
		t.Errorf("the better is %v, not the one without faults", got)
	}
}
