package verdict

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
	"github.com/reviewpost/reviewpost/verdict/internal/tree"
)

// A place is as much of a path and its lines as a model has given.
type place struct {
	path        string
	first, last int
}

// rangePattern matches 22, L22, lines 22-24, L22–L24, 22..24, 22 to 24 and 22:5.
const rangePattern = `(?i:lines?:? *|L)?(\d{1,9})(?:\.0+|:\d+)?(?: *(?:[-–—]|\.\.\.?|to) *L?(\d{1,9})(?::\d+)?)?`

var (
	rangeText = lazyregexp.New(`^` + rangePattern + `$`)

	// pathWithLines matches a.py:22, a.py#L22-L24, a.py (line 22) and a.py, lines 22-24.
	pathWithLines = lazyregexp.New(`^(.+?)` + "`?" + `(?:: ?|#|,? \(?(?:at )?(?i:lines?) | \(?L)` + rangePattern + `\)?(?: \(.*\)| in .*)?$`)

	fileName = lazyregexp.New(`^[^\s"<>{}()]*(\.[A-Za-z]\w*|/[\w-]+|[A-Z]\w+file)$`)
)

func isFileName(s string) bool { return fileName.MatchString(s) }

func hasExtension(s string) bool { return isFileName(s) && path.Ext(s) != "" && !isWebURL(s) }

// or fills in what p lacks from q.
func (p place) or(q place) place {
	p.path = cmp.Or(p.path, q.path)
	switch {
	case p.last == 0:
		p.first, p.last = q.first, q.last
	case p.first == p.last && (p.last == q.first || p.last == q.last): // One line, and the range that it bounds.
		p.first, p.last = q.first, q.last
	}
	return p
}

// nativePlace reads the place that a mapping gives in its own keys or in nested ones.
func nativePlace(o *tree.Object) place {
	file := firstOf(o, pathKeys...)
	if !file.Present() && !o.Has("body") {
		file = fileKey.take(o)
	}
	if file.Kind == tree.List {
		file = file.First()
	}
	named := place{}
	if file.Kind == tree.Mapping {
		named = nativePlace(file.Object())
	} else {
		named = splitPlace(file.Name())
	}
	for _, other := range each(o, pathKeys) {
		if name := splitPlace(strings.TrimSpace(other.Scalar())).path; !strings.HasSuffix(name, named.path) && !strings.HasSuffix(named.path, name) {
			other.Fail("names a second file")
		}
	}
	p := nativeLines(o).or(named)
	for _, v := range each(o, placeKeys) {
		switch {
		case v.Key() == "position" && v.Kind != tree.Mapping:
			if p.last == 0 {
				v.Fail("counts lines of the diff, and not of the file")
			}
		case v.Kind == tree.Text && !rangeText.MatchString(strings.TrimSpace(v.Scalar())):
			if q := splitPlace(v.Name()); q.last > 0 || isFileName(q.path) {
				p = p.or(q)
			} else if p.last == 0 {
				v.Want("a path, lines or both")
			}
		default:
			p = p.or(placeOf(v))
		}
	}
	if p.last == 0 && !o.Has("body") {
		return p.or(improvisedPlace(o))
	}
	return p
}

// namedFile returns the first value of the keys, if it is plainly a file's name.
func namedFile(o *tree.Object, keys ...string) string {
	for _, v := range each(o, keys) {
		if name := strings.TrimSpace(v.Scalar()); hasExtension(name) {
			return name
		}
	}
	return ""
}

// splitPlace takes any lines off the end of a path.
func splitPlace(text string) place {
	if strings.HasPrefix(text, "`") {
		text = strings.Trim(text, "`")
	}
	if strings.ContainsAny(text, ":# ") {
		if m := pathWithLines.FindStringSubmatch(text); m != nil {
			return rangeOf(m[1], m[2], m[3])
		}
	}
	return place{path: text}
}

// rangeOf reads numbers that rangePattern has bounded.
func rangeOf(path, first, last string) place {
	a, _ := strconv.Atoi(first)
	b, _ := strconv.Atoi(last)
	return place{path, cmp.Or(a, b), cmp.Or(b, a)}
}

// nativeLines reads a range. Beside an end_line, line is its start.
func nativeLines(o *tree.Object) place {
	start, line, end := placeOf(firstOf(o, firstLineKeys...)), placeOf(firstOf(o, lineKeys...)), firstOf(o, lastLineKeys...)
	last := placeOf(end).last
	if last != 0 && start.first != 0 && line.last != 0 && line.last != start.first && line.last != last {
		end.Fail(`disagrees with "line", which ends the range`)
		last = 0
	}
	if count := firstOf(o, "line_count", "num_lines"); last == 0 && start.last > 0 && line.last == 0 && count.Kind == tree.Integer {
		last = start.first + max(count.AtLeast(1), 1) - 1
	}
	return place{first: cmp.Or(start.first, line.first, last), last: cmp.Or(last, line.last, start.last)}
}

// placeOf reads lines that are a number, text, a list or a mapping.
func placeOf(v tree.Value) place {
	switch v.Kind {
	case tree.Mapping:
		return nativePlace(v.Object())
	case tree.List:
		return placeOfList(v)
	case tree.Text:
		if m := rangeText.FindStringSubmatch(strings.TrimSpace(v.Scalar())); m != nil {
			return rangeOf("", m[1], m[2])
		}
		if p := splitPlace(v.Scalar()); p.last > 0 && hasExtension(p.path) {
			return p
		}
		if m := roughLines.FindStringSubmatch(v.Scalar()); m != nil {
			v.Fail("is not one range of lines, so the first that it names is used")
			return rangeOf("", m[1], m[2])
		}
	}
	n := max(v.AtLeast(0), 0)
	return place{first: n, last: n}
}

// roughLines matches ~22, around line 22, 22+, 22 (in book), 第22行 and 22, 30.
var roughLines = lazyregexp.New(`^(?i:~ ?|(?:around|about|near|approx\.?) |\p{Han})?` + rangePattern + `(?:$|[,+ \p{Han}])`)

// placeOfList takes two numbers, or a row of them, for a range.
func placeOfList(list tree.Value) place {
	var p place
	for item := range list.Items() {
		next := placeOf(item)
		if item.Kind == tree.Text && next.last == 0 {
			next = splitPlace(item.Name())
		}
		switch {
		case item.Index == 0:
			p = next
		case item.Kind != tree.Mapping && next.path == "" && p.first == p.last && item.Index == 1,
			item.Kind != tree.Mapping && next.first == p.last+1 && p.last-p.first == item.Index-1:
			p.last = cmp.Or(next.last, p.last)
		default:
			list.Fail("names several places, of which the first is used")
			return placeOf(list.First())
		}
	}
	return p
}

// setPlace puts f at p, on the side that o names.
func (f *Finding) setPlace(p place, o *tree.Object) {
	if p.last == 0 && !o.Has("body") && slices.Contains(noFileWords, strings.ToLower(p.path)) {
		p.path = ""
	}
	if p == (place{}) { // The place of its group.
		p = place{f.Path, cmp.Or(f.StartLine, f.Line), f.Line}
	}
	f.Path = cmp.Or(p.path, f.Path)
	side := sideOf(o)
	var known bool
	if f.Side, known = sideWords[bareWord(side.Scalar())]; side.Present() && !known {
		side.Want("new or old")
	}
	if !side.Present() && !o.Has("body") && saysRemoved(o) {
		f.Side = OldSide
	}
	if old := placeOf(firstOf(o, "old_line", "old_line_number", "old_position")); p.last == 0 && old.last > 0 {
		p, f.Side = old, OldSide
		f.Path = cmp.Or(f.Path, firstOf(o, "old_path").Name())
	}
	if start := firstOf(o, "start_side"); start.Present() && sideWords[bareWord(start.Scalar())] != f.Side {
		start.Fail("differs from the side of the last line, which alone is used")
		p.first = p.last
	}
	switch {
	case p.last > 0 && f.Path == "":
		o.Fail("has a line but no path")
		return
	case p.first > p.last:
		o.Fail("has a range that ends before it starts")
		p.first, p.last = p.last, p.first
	}
	f.setLines(p.first, p.last)
	if f.Line == 0 && f.Quote == "" {
		f.Quote = firstOf(o, keysOf(o, everyday.snippet)...).Text()
	}
}

// sideOf returns the value that names the side of a finding, in its own keys or in those of its place.
func sideOf(o *tree.Object) tree.Value {
	side := firstOf(o, "side")
	if !side.Present() && !o.Has("body") {
		side = sideKey.take(o)
	}
	for _, nested := range o.All() {
		if inner := nested.PeekObject(); !side.Present() && inner.Has("side") && (hasLines(inner) || inner.Has(pathKeys...)) {
			side = inner.Get("side")
		}
	}
	return side
}

// saysRemoved reports whether a finding is marked as being about removed code.
func saysRemoved(o *tree.Object) bool {
	for key, v := range o.Unused() {
		if v.Kind == tree.Bool && v.Bool() && removedKey.matches(key) {
			return true
		}
	}
	return sideWords[bareWord(o.Look("change_type").Scalar())] == OldSide
}
