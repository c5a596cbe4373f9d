package review

import (
	"bytes"
	"slices"

	"github.com/reviewpost/reviewpost/provider"
)

// A post is a finding of ours that has a thread. One round of planning changes
// its record and resolved as it adds steps, so later stages see the pull request
// as it will be.
type post struct {
	trace
	root     *marked
	resolved bool

	// reworded is true when a finding of this verdict only resembles the post.
	reworded bool
}

func (po *post) open() bool { return !po.resolved && po.Closed == nil }

func (po *post) blocking() bool { return po.open() && po.Blocks }

func (po *post) retired() bool { return po.Closed != nil && !po.Closed.Settled }

// quiet is true for a thread that a person, or an action, ended.
func (po *post) quiet() bool { return !po.open() && !po.retired() }

func (po *post) onCode() bool { return po.root.thread.Path != "" }

func (po *post) url() string { return po.root.url }

// postsIn returns the findings that these bodies started threads for.
func (f *facts) postsIn(bodies []*marked) []*post {
	var posts []*post
	for _, m := range withRole(bodies, roleFindings) {
		if m.thread == nil || f.ledger.roots[m.thread.ID] != m {
			continue
		}
		for _, rec := range m.Records {
			po := &post{trace: f.traceOf(rec), root: m, resolved: m.thread.Resolved}
			if po.onCode() && !f.src.inDiff(po.path) && f.src.inDiff(m.thread.Path) {
				po.path = m.thread.Path
			}
			posts = append(posts, po)
		}
	}
	return posts
}

// whereNow returns the line that a post's code stands on at the head, and
// whether that code is unchanged. What cannot be read counts as changed only
// when the commit that it was in is gone.
func (f *facts) whereNow(po *post) (line int, unchanged bool) {
	if provider.SameCommit(po.Head, f.head) {
		return po.Line, true
	}
	if po.Path == "" {
		return 0, false
	}
	key := po.Key
	if key.Code != 0 {
		if line, ok := f.src.shown(po.path).keys().Find(key, po.Line); ok {
			return line, true
		}
		if po.Added && !key.Twins && !f.src.unseen(po.path) {
			return 0, false
		}
	}

	now := f.src.file(f.head, po.path)
	if key.Code == 0 {
		then := f.src.file(po.Head, po.Path)
		if key = then.keyOf(po.Line, po.Line); key.Code == 0 {
			unknown := then.state == FileUnknown || now.state == FileUnknown
			return po.Line, unknown || then.state == now.state && bytes.Equal(then.content, now.content)
		}
	}
	if now.state == FileUnknown {
		return po.Line, true
	}
	if line, ok := now.keys().Find(key, po.Line); ok || !key.Twins {
		return line, ok
	}
	// A twin is known by its neighbours, and those may be all that changed.
	carried := f.carried(&po.trace)
	return carried.Line, carried.Current
}

// codeChanged reports whether the code under any thread has changed.
func (f *facts) codeChanged(t *provider.Thread, po *post) bool {
	if po != nil {
		_, unchanged := f.whereNow(po)
		return !unchanged
	}
	if t.Outdated || t.Code == "" {
		return t.Outdated
	}
	want := lineFingerprint(t.Code)
	shown := f.src.shown(t.Path)
	if at, ok := shown.between(t.Line, t.Line); ok && lineFingerprint(at[0].Text) == want {
		return false
	}
	file := f.src.file(f.head, t.Path)
	return file.state != FileUnknown && !bytes.Contains(file.content, bytes.TrimSpace([]byte(t.Code)))
}

// byThread indexes the first finding of each thread.
func byThread(posts []*post) map[string]*post {
	index := make(map[string]*post, len(posts))
	for _, po := range slices.Backward(posts) {
		index[po.root.thread.ID] = po
	}
	return index
}

func (po *post) outcome() Outcome {
	switch t := po.root.thread; {
	case t.Path == "":
		return General
	case po.Seat == nil:
		return OnFile
	}
	return Inline
}

// comments groups the posts by the comment that shows them.
func (p *planner) comments() [][]*post {
	var groups [][]*post
	for rest := p.posts; len(rest) > 0; {
		n := len(rest[0].root.Records)
		groups, rest = append(groups, rest[:n]), rest[n:]
	}
	return groups
}
