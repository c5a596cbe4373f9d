package caused

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/verdict"
)

// A dependency is a package as a scanner or a manifest names it. The version may be empty.
type dependency struct{ name, version string }

var separators = strings.NewReplacer("_", "-", ".", "-")

// newDependency evens out what registries ignore, and drops Maven's group.
func newDependency(name, version string) dependency {
	name = strings.Trim(name[strings.LastIndexByte(strings.TrimRight(name, ":"), ':')+1:], "./:")
	return dependency{separators.Replace(strings.ToLower(name)), strings.TrimRight(strings.TrimPrefix(version, "v"), ".")}
}

const packageName = `(@?\w[\w./:-]*)`

var (
	// nameAndVersion reads "x, version 1.0" (Grype), "x Installed Version: 1.0" (Trivy),
	// "x@1.0" (OSV-Scanner, npm) and "x==1.0".
	nameAndVersion = regexp.MustCompile(packageName + `['"` + "`" + `]?(?:@|==|,?\s+(?:at |Installed )?[Vv]ersion:? )(v?\d[\w.+-]*)`)

	// goPackages reads govulncheck's "2 packages (x/y and z)".
	goPackages = regexp.MustCompile(`\d (?:vulnerable )?(?:package|module)s? \(([^()]+)`)

	// nameAlone reads the likes of "Prototype Pollution in x", "a vulnerable x package" (Snyk) and "x <1.2".
	nameAlone = regexp.MustCompile(`(?m)(?:\b(?:in|vulnerable|[Pp]ackage|[Dd]ependency|[Mm]odule|[Ll]ibrary):? +|['"` + "`" + `]|^)` + packageName)

	advisoryWords = []string{"ulnerab", "dvisor", "CVE-", "GHSA-", "PYSEC-", "RUSTSEC-", "GO-20", "OSV-", "SNYK-", "audit"}
	manifestFile  = regexp.MustCompile(`(?i)lock|\.(?:txt|in|json|toml|mod|sum|xml|gradle|kts|csproj|props|cfg|ya?ml|gemspec)$|^(?:gemfile|pipfile|setup\.py)$`)
	lockFile      = regexp.MustCompile(`(?i)[.-]lock|shrinkwrap|^go\.sum$`)
)

// dependenciesOf returns what a scanner's finding may be about: the direct dependencies
// that bring a package in, or one package with its version, or else the words that may
// be a package's name.
func dependenciesOf(f *verdict.Finding) []dependency {
	const most = 400
	text := f.Title[:min(len(f.Title), most)] + "\n" + f.Body[:min(len(f.Body), most)]
	if !containsAny(f.Rule+" "+f.Tool+" "+text, advisoryWords) || !manifestFile.MatchString(path.Base(f.Path)) {
		return nil
	}
	var named []dependency
	for _, m := range nameAndVersion.FindAllStringSubmatch(f.Labels[verdict.LabelIntroducedThrough], -1) {
		named = append(named, newDependency(m[1], m[2]))
	}
	if named != nil {
		return named
	}
	if m := goPackages.FindStringSubmatch(text); m != nil {
		return modulesOf(m[1])
	}
	for _, m := range nameAndVersion.FindAllStringSubmatch(text, -1) {
		if d := newDependency(m[1], m[2]); !slices.Contains([]string{"in", "to", "before", "fixed", "installed"}, d.name) {
			return []dependency{d}
		}
	}
	for _, m := range nameAlone.FindAllStringSubmatch(headline(f), -1) {
		named = append(named, newDependency(m[1], ""))
	}
	return named
}

// modulesOf returns the Go modules that a list of import paths may lie in, longest first.
func modulesOf(list string) (modules []dependency) {
	for name := range strings.FieldsSeq(strings.ReplaceAll(list, ",", " ")) {
		for ; strings.Contains(name, ".") && name != path.Dir(name); name = path.Dir(name) {
			modules = append(modules, newDependency(name, ""))
		}
	}
	return modules
}

// dependencyChanges is what a pull request added to one manifest or lock file.
type dependencyChanges struct {
	locked bool

	// added has the added lines of each dependency that the hunks show more often
	// than before, and byName those of all its versions.
	added  map[dependency][]int
	byName map[string][]int

	// before counts the dependencies on the old side of the hunks, and unowned holds
	// the added versions whose package is not on the line above.
	before  map[dependency]int
	unowned map[string]bool
}

func newDependencyChanges(file string, s sides) *dependencyChanges {
	c := &dependencyChanges{
		locked: lockFile.MatchString(path.Base(file)),
		added:  map[dependency][]int{}, byName: map[string][]int{}, before: map[dependency]int{}, unowned: map[string]bool{},
	}
	for i := range s.before {
		declared, _ := declaredAt(s.before, i)
		for _, d := range declared {
			c.before[d]++
		}
	}
	after := map[dependency]int{}
	for i, l := range s.after {
		declared, twoLines := declaredAt(s.after, i)
		for _, d := range declared {
			after[d]++
			switch {
			case l.Added:
				c.added[d] = append(c.added[d], l.Number)
			case twoLines && s.after[i-1].Added:
				c.added[d] = append(c.added[d], l.Number-1)
			}
		}
		if names, version := readEntry(l); l.Added && isVersionLine(names) && (!twoLines || !startsEntry.MatchString(s.after[i-1].Text)) {
			c.unowned[version] = true
		}
	}
	for d, lines := range c.added {
		if after[d] <= c.before[d] {
			delete(c.added, d)
		} else if d.version != "" || !c.locked {
			c.byName[d.name] = append(c.byName[d.name], lines...)
		}
	}
	return c
}

// find reports whether the pull request added d, and on which line if that is certain.
func (c *dependencyChanges) find(d dependency) (line int, added bool) {
	if lines := c.added[d]; d.version != "" && len(lines) > 0 {
		return lines[0], true
	}
	// A manifest may give a range, but a lock file has the very version.
	lines := c.byName[d.name]
	if d.version != "" && (c.locked || c.before[d] > 0) {
		return 0, false
	}
	// An entry may have its name on one line and its version on the next.
	if n := len(lines); n == 1 || n == 2 && slices.Max(lines) == slices.Min(lines)+1 {
		line = slices.Min(lines)
	}
	return line, len(lines) > 0
}

// rulesOut reports whether d, which find did not find, cannot have been added.
func (c *dependencyChanges) rulesOut(d dependency) bool {
	return d.version != "" && len(c.before) > 0 && !c.unowned[d.version]
}

var startsEntry = regexp.MustCompile(`[:{]\s*$|name|artifactId`)

// declaredAt returns the dependencies that a line may declare. A line that has only
// a version, as in most lock files, takes its names from the line above.
func declaredAt(lines []anchor.Line, i int) (declared []dependency, twoLines bool) {
	names, version := readEntry(lines[i])
	if twoLines = isVersionLine(names) && i > 0 && lines[i-1].Number == lines[i].Number-1; twoLines {
		names, _ = readEntry(lines[i-1])
	}
	for _, name := range names {
		declared = append(declared, newDependency(name, version))
	}
	return declared, twoLines
}

func isVersionLine(names []string) bool { return len(names) > 0 && names[0] == "version" }

// readEntry splits a line into its distinct names and its first version.
func readEntry(l anchor.Line) (names []string, version string) {
	const mostNames = 16
	words := strings.FieldsFunc(codeOf(l), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._-+@/", r)
	})
	for _, word := range words {
		if _, nested, ok := strings.Cut(word[max(0, strings.LastIndex(word, "node_modules/")):], "node_modules/"); ok {
			word = nested
		}
		word = strings.TrimSuffix(strings.TrimPrefix(word, "/"), "/go.mod")
		parts := []string{word}
		if at := strings.LastIndexByte(word, '@'); at > 0 {
			parts = []string{word[:at], word[at+1:]}
		}
		for _, part := range parts {
			number := strings.TrimPrefix(part, "v")
			switch {
			case number == "":
			case strings.Trim(strings.SplitN(number, ".", 2)[0], "0123456789") == "":
				version = cmp.Or(version, number)
			case len(names) < mostNames && !slices.Contains(names, part):
				names = append(names, part)
			}
		}
	}
	return names, version
}
