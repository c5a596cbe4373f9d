package lives

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

// A tree holds each file's lines. A slice is replaced, and never changed.
type tree map[string][]string

func (t tree) paths() []string { return slices.Sorted(maps.Keys(t)) }

func (t tree) texts() map[string]string {
	texts := map[string]string{}
	for path, lines := range t {
		texts[path] = strings.Join(lines, "\n") + "\n"
	}
	return texts
}

func (t tree) code(p place) string {
	if p.line == 0 {
		return ""
	}
	return t[p.path][p.line-1]
}

// splice puts lines in place of n lines, starting at p.
func (t tree) splice(p place, n int, lines ...string) {
	old := t[p.path]
	t[p.path] = slices.Concat(old[:p.line-1], lines, old[min(p.line-1+n, len(old)):])
}

// search lists the wanted lines, apart from each file's first and those of parentFile.
func (t tree) search(wanted func(code string) bool) (found []place) {
	for _, path := range t.paths() {
		for i, code := range t[path] {
			if i > 0 && path != parentFile && wanted(code) {
				found = append(found, place{path, i + 1})
			}
		}
	}
	return found
}

// A move is how one version of the pull request comes from the one before.
type move string

const (
	opens       move = "opens"
	pushes      move = "pushes"
	forcePushes move = "force-pushes"
	baseMoves   move = "sees the base move"
	rebases     move = "rebases"
	mergesBase  move = "merges the base"
	retargets   move = "retargets"
)

// A version is the pull request's code at one time.
type version struct {
	move move
	what []string

	// base is the merge base, and tip the target branch.
	base, tip, head tree
}

// parentFile is added by the pull request that a stacked one starts on.
const parentFile = "parent.go"

type dice struct{ *rand.Rand }

func (d dice) chance(percent int) bool { return d.IntN(100) < percent }

func pick[T any](d dice, items []T) T { return items[d.IntN(len(items))] }

// An author writes code that is hard to follow: much of it is braces, blank lines
// and copies, and most edits are made near a flaw.
type author struct {
	dice
	serial int

	// incoming holds the target branch's edits that the head does not have yet.
	incoming []baseEdit

	// displaced holds the lines that the pull request has moved or copied.
	displaced map[string]bool
}

// A baseEdit puts lines in place of a statement, of which no two are alike.
type baseEdit struct {
	statement string
	lines     []string
}

func (e baseEdit) find(t tree) []place {
	return t.search(func(code string) bool { return code == e.statement })
}

// writeHistory returns n versions of a pull request.
func writeHistory(d dice, n int) []version {
	a := &author{dice: d, displaced: map[string]bool{}}
	base := tree{"api/a.go": a.file(70), "db/b.go": a.file(50), "lib.go": a.file(25)}
	stacked := a.chance(25)
	if stacked {
		base[parentFile] = []string{"package p", a.statement()}
	}
	head := maps.Clone(base)
	head["api/new.go"] = a.file(40)
	for range 4 {
		path := pick(d, []string{"api/a.go", "db/b.go"})
		head.splice(place{path, 2 + a.IntN(len(head[path]))}, a.IntN(2), a.flawedBlock()...)
	}

	versions := []version{{move: opens, base: base, tip: base, head: head}}
	sameBaseSince := 0
	for len(versions) < n {
		last := versions[len(versions)-1]
		v := version{move: pushes, base: last.base, tip: last.tip, head: maps.Clone(last.head)}
		switch roll := a.IntN(100); {
		case roll < 25 && stacked:
			v.move, v.base, stacked = retargets, maps.Clone(v.base), false
			delete(v.base, parentFile)
			v.tip = v.base
		case roll < 25:
			v.move, v.tip = pick(d, []move{baseMoves, rebases, rebases, mergesBase, mergesBase}), maps.Clone(v.tip)
			v.what = []string{a.editBase(v.tip), a.editBase(v.tip)}
			if v.move != baseMoves {
				v.base, sameBaseSince = a.merge(v.base, v.head), len(versions)
				v.tip = v.base
			}
		case roll < 37 && sameBaseSince < len(versions)-1:
			to := sameBaseSince + a.IntN(len(versions)-1-sameBaseSince)
			v.head, v.what = versions[to].head, []string{fmt.Sprintf("reverts to version %d", to)}
		default:
			if !stacked && a.incoming == nil && a.chance(15) {
				v.move = forcePushes
			}
			for range 1 + a.IntN(3) {
				v.what = append(v.what, a.edit(v.head, v.base))
			}
		}
		versions = append(versions, v)
	}
	return versions
}

func (a *author) statement() string {
	a.serial++
	return fmt.Sprintf("\tstep%d(ctx)", a.serial)
}

func isStatement(code string) bool { return strings.HasPrefix(code, "\tstep") }

func (a *author) flawedBlock() []string {
	code := pick(a.dice, flaws).code
	if a.chance(15) {
		code += "; " + pick(a.dice, flaws).code
	}
	switch a.IntN(3) {
	case 0:
		return []string{"\t" + code}
	case 1:
		return []string{"\tif err != nil {", "\t\t" + code, "\t}"}
	}
	return []string{a.statement(), "\tif err != nil {", "\t\t" + code, "\t}", ""}
}

func (a *author) filler(n int) (lines []string) {
	for len(lines) < n {
		lines = append(lines, pick(a.dice, [][]string{{""}, {"\tif err != nil {", "\t\treturn nil", "\t}"}, nil, nil, nil})...)
		lines = append(lines, a.statement())
	}
	return lines
}

func (a *author) file(n int) []string {
	lines := []string{"package p"}
	for len(lines) < n {
		if lines = append(lines, a.filler(6)...); a.chance(40) {
			lines = append(lines, a.flawedBlock()...)
		}
	}
	return lines
}

func (a *author) anywhere(t tree) place {
	return pick(a.dice, t.search(func(string) bool { return true }))
}

func (a *author) near(t tree, p place, distance int) place {
	return place{p.path, min(max(p.line-distance+a.IntN(2*distance+1), 2), len(t[p.path]))}
}

func (a *author) flawedLine(t tree) place {
	if flawed := t.search(isFlawed); len(flawed) > 0 {
		return pick(a.dice, flawed)
	}
	return a.anywhere(t)
}

// edit makes one change to head, and describes it.
func (a *author) edit(head, base tree) string {
	at := a.flawedLine(head)
	margin := min(a.IntN(3), at.line-2)
	start := place{at.path, at.line - margin}
	block := head[at.path][start.line-1 : min(at.line+margin, len(head[at.path]))]

	switch roll := a.IntN(100); {
	case roll < 14:
		to, lines := a.near(head, at, 25), a.filler(pick(a.dice, []int{1, 1, 4, 25}))
		head.splice(to, 0, lines...)
		return fmt.Sprintf("inserts %d lines at %s", len(lines), to)
	case roll < 24:
		to := a.near(head, at, 30)
		head.splice(to, 0, a.flawedBlock()...)
		return fmt.Sprintf("adds a flaw at %s", to)
	case roll < 42:
		to := pick(a.dice, []place{start, {at.path, start.line + len(block)}, a.near(head, at, 10), a.anywhere(head)})
		a.paste(head, to, block)
		return fmt.Sprintf("copies %d lines from %s to %s", len(block), start, to)
	case roll < 52:
		head.splice(start, len(block))
		to := a.anywhere(head)
		a.paste(head, to, block)
		return fmt.Sprintf("moves %d lines from %s to %s", len(block), start, to)
	case roll < 62:
		head.splice(at, 1, a.statement())
		return fmt.Sprintf("rewrites %s", at)
	case roll < 70:
		head.splice(start, len(block))
		return fmt.Sprintf("deletes %d lines at %s", len(block), start)
	case roll < 78:
		a.serial++
		head.splice(at, 1, fmt.Sprintf("%s // note %d", head.code(at), a.serial))
		return fmt.Sprintf("edits %s and keeps its flaw", at)
	case roll < 88:
		to := a.near(head, at, 24)
		head.splice(to, 1, a.statement())
		return fmt.Sprintf("rewrites %s", to)
	case roll < 91 && base[at.path] == nil:
		delete(head, at.path)
		return "deletes " + at.path
	}
	a.serial++
	name := fmt.Sprintf("%s/r%d.go", pick(a.dice, folders), a.serial)
	head[name] = head[at.path]
	delete(head, at.path)
	return fmt.Sprintf("renames %s to %s", at.path, name)
}

func (a *author) paste(head tree, to place, block []string) {
	head.splice(to, 0, block...)
	for _, code := range block {
		a.displaced[code] = true
	}
}

var folders = []string{"api", "db"}

// editBase changes the target branch at a statement.
func (a *author) editBase(tip tree) string {
	at := pick(a.dice, tip.search(isStatement))
	code := tip.code(at)
	// Each ends in a new statement, so that git has one way to align it.
	lines := pick(a.dice, [][]string{{a.statement()}, append(a.filler(3), code), append(a.filler(25), code), slices.Concat([]string{a.statement()}, a.flawedBlock(), []string{a.statement(), code})})
	tip.splice(at, 1, lines...)
	a.incoming = append(a.incoming, baseEdit{code, lines})
	return fmt.Sprintf("the base puts %d lines in place of %s", len(lines), at)
}

// merge brings the incoming edits into head, and returns the new merge base. The
// target branch takes back those that conflict: to resolve one is an edit of the
// author's own, and a life has those as pushes.
func (a *author) merge(base, head tree) tree {
	base = maps.Clone(base)
	for _, e := range a.incoming {
		if at := e.find(head); len(at) == 1 && !a.displaced[e.statement] {
			head.splice(at[0], 1, e.lines...)
			base.splice(e.find(base)[0], 1, e.lines...)
		}
	}
	a.incoming = nil
	return base
}
