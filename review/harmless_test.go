package review_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/internal/realgitea"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/gitea"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/suggest"
	"github.com/reviewpost/reviewpost/verdict"
)

// sample reads a file of testdata/faults, with a password where it says @SECRET@.
func (s *scene) sample(name string) string {
	s.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", "faults", name))
	s.must(err)
	return strings.ReplaceAll(string(data), "@SECRET@", password)
}

// openSample opens a pull request that adds what a diff shows of a file, and returns a
// reviewer's output about it.
func (s *scene) openSample(diff, output string) *verdict.Verdict {
	s.Helper()
	parsed, err := anchor.Parse([]byte(s.sample(diff)))
	s.must(err)
	path := parsed.Files()[0].Path
	hunks, err := parsed.Hunks(path)
	s.must(err)
	var content strings.Builder
	for _, l := range hunks[0].Lines {
		content.WriteString(l.Text + "\n")
	}
	s.open(files{}, files{path: content.String()})
	v, err := verdict.Parse([]byte(s.sample(output)))
	s.must(err)
	v.HeadSHA = s.pr.Head()
	return v
}

func TestSuggestionsAsModelsWriteThemCommitWhatWasMeant(t *testing.T) {
	for _, c := range []struct{ sample, body, path, old, want string }{
		{"suggestion-with-markup", "Binary mode.", "app.py", "open(path)", `open(path, "rb")`},
		{"suggestion-with-markup", "Wrong module.", "app.py", "import os", "import io"},
		{"suggestion-with-markup", "Decode it first.", "app.py", "return data", "return data.decode()"},
		{"suggestion-repeats-neighbours", "Binary.", "a.py", "open(path)", `open(path, "rb")`},
	} {
		onEveryForge(t, func(s *scene) {
			res := s.post(s.openSample(c.sample+"/pr.diff", c.sample+"/input.json"))
			if s.caps().Suggestions == suggest.None {
				equal(s, "one-click", res.Findings[0].Suggestion, false)
				return
			}
			want := strings.Replace(s.file(c.path), c.old, c.want, 1)
			_, err := s.pr.ApplySuggestion(s.thread(c.body).ID)
			s.must(err)
			equal(s, c.body, s.file(c.path), want)
		})
	}
}

func TestOnlyAnEmptyReplacementThatIsMeantDeletesALine(t *testing.T) {
	for fields, deletes := range map[string]bool{
		`"replacement": ""`: true,
		`"replacement": "", "title": "", "quote": "", "category": ""`: false,
	} {
		on(t, everyforge.GitHub, func(s *scene) {
			res := s.post(s.parsed(`[{"path": "a.go", "line": 10, "body": "Odd.", ` + fields + `}]`))
			equal(s, fields, res.Findings[0].Suggestion, deletes)
			equal(s, fields, strings.Contains(s.body("Odd."), "suggestion"), deletes)
		})
	}
}

func TestMarkupIsAFixWhereTheFileIsMadeOfIt(t *testing.T) {
	for path, c := range map[string]struct{ line, replacement string }{
		"README.md": {"Run make.", "```sh\nmake\n```"},
		"fix.patch": {"+old()", "-older()\n+old()"},
	} {
		on(t, everyforge.GitHub, func(s *scene) {
			s.open(files{}, files{path: c.line + "\n"})
			s.post(s.verdict(in(path, fixing(0, 1, "Fix.", c.replacement))))
			_, err := s.pr.ApplySuggestion(s.thread("Fix.").ID)
			s.must(err)
			equal(s, path, s.file(path), c.replacement+"\n")
		})
	}
}

func TestALintersFindingInANotebookIsOnItsCellsLine(t *testing.T) {
	for _, c := range []struct {
		diff, output string
		code         map[string]string // by rule
	}{
		{"pr.diff", "input.json", map[string]string{"F401": "import os", "F541": "print(f"}},
		{"edit.diff", "edit.sarif", map[string]string{"F821": "print(missing)"}},
	} {
		onEveryForge(t, func(s *scene) {
			v := s.openSample("notebook/"+c.diff, "notebook/"+c.output)
			if c.diff == "edit.diff" {
				// The diff shows too little of the file to count its cells by.
				const before = `{"cells": [{"cell_type": "code", "source": [` + "\n\"x = 1\\n\",\n\"y = 2\"\n" + `]}], "metadata": {}, "nbformat": 4}` + "\n"
				s.open(files{"n.ipynb": before}, files{"n.ipynb": strings.Replace(before, `"y`, "\"print(missing)\\n\",\n\"y", 1)})
				v.HeadSHA = s.pr.Head()
			}
			s.post(v, review.WithRoot("/ci/repo"))
			for rule, code := range c.code {
				s.holds(s.thread(rule).Code, code)
			}
			s.lacks(s.pr.String(), "```suggestion")
		})
	}
}

func TestAFindingInAnUncertainCellIsShownOnNoLine(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		// A part of a notebook does not parse, so its cells cannot be counted.
		s.expect(s.post(s.openSample("notebook/edit.diff", "notebook/edit.sarif"), review.WithRoot("/ci/repo")), s.offLines()+":notebook_cell")

		res := s.post(s.openSample("notebook/pr.diff", "notebook/ruff.rdjson"), review.WithRoot("/ci/repo"))
		equal(s, "withheld", res.Count(review.Withheld), 0)
		for _, thread := range s.threads(true) {
			if thread.Line > 0 && !strings.Contains(thread.Code, "import os") && !strings.Contains(thread.Code, "print(f") {
				s.Errorf("a thread is on %q", thread.Code)
			}
		}
		s.lacks(s.pr.String(), "```suggestion")
	})
}

func TestASnippetPicksTheFileInASubfolderAndIsNotShown(t *testing.T) {
	const output = `{"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "scan"}}, "results": [{"ruleId": "R1", "message": {"text": "Unsafe call."},
		"locations": [{"physicalLocation": {"artifactLocation": {"uri": "main.py"}, "region": {"startLine": 2, "snippet": {"text": "eval(request)"}}}}]}]}]}`
	onEveryForge(t, func(s *scene) {
		s.open(files{}, files{"main.py": "import a\na.run()\n", "web/main.py": "import b\nb.run()\n", "api/main.py": "import c\neval(request)\n"})
		s.expect(s.post(s.parsed(output)), "inline")
		thread := s.thread("Unsafe call.")
		equal(s, "file", thread.Path, "api/main.py")
		equal(s, "line", thread.Line, 2)
		s.lacks(thread.Comments[0].Body+markerData(thread.Comments[0].Body), "eval(request)")
	})
}

func TestADecoratedQuoteKeepsItsLine(t *testing.T) {
	const code = "def f():\n    total = add(a, b)\n    log()\n\n\n\n\n\n\n\n\n\n    log()\n"
	for quote, c := range map[string]struct{ cited, want int }{
		"+    total = add(a, b)":            {2, 2},
		"2:     total = add(a, b)":          {2, 2},
		"`total = add(a, b)`":               {2, 2},
		"```python\ntotal = add(a, b)\n```": {2, 2},
		"total=add(a,b)":                    {2, 2},
		"total = add(...)":                  {2, 2},
		"log()":                             {2, 3},
	} {
		on(t, everyforge.GitHub, func(s *scene) {
			s.open(files{}, files{"a.py": code})
			s.post(s.verdict(finding{Path: "a.py", Line: c.cited, Quote: quote, Body: "Odd."}))
			equal(s, quote, s.thread("Odd.").Line, c.want)
		})
	}
}

func TestTextAboutMojibakeIsLeftGarbled(t *testing.T) {
	const (
		bothWays  = "Users will see cafÃ© instead of café."
		inTheCode = "The label reads MenÃ¼ fÃ¼r Sie, which is wrong."
		accident  = "The value is naÃ¯ve â€” check it."
	)
	onEveryForge(t, func(s *scene) {
		s.open(files{}, files{"a.go": "label := \"MenÃ¼ fÃ¼r Sie\"\nshow(label)\nwait()\n"})
		v := s.verdict(at(1, inTheCode), at(2, bothWays), at(3, accident))
		res := s.apply(s.poster(), s.savedAndLoaded(s.plan(s.poster(), v)))
		s.expect(res, "inline", "inline", "inline")
		s.shownOnce(inTheCode, bothWays, "The value is naïve — check it.")

		s.open(files{}, files{"a.go": s.file("a.go")})
		v.HeadSHA = s.pr.Head()
		res = s.post(v)
		s.shownOnce(inTheCode, bothWays, "The value is naïve — check it.")
		equal(s, "anything repaired", len(res.Repairs) > 0, true)
		for _, r := range res.Repairs {
			equal(s, "repaired", r.Where, "findings[2]")
		}
	})
}

func TestNoLineOfAFindingIsABotsCommand(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		commands := []string{"bors r+", "atlantis apply", "ok to test", "!deploy"}
		v := s.verdict(at(10, "First.\n\n"+strings.Join(commands, "\n")))
		v.Summary = strings.Join(commands, "\n\n")
		s.post(v)
		for _, command := range commands {
			s.lacks("\n"+s.body("First.")+"\n"+s.summary(), "\n"+command)
		}
	})
}

func TestHarmlessLayoutIsKeptWhereTheForgeRendersIt(t *testing.T) {
	const text = "Slow.<!-- a private note -->\n\n<details onclick=\"x()\"><summary>Why</summary>\n\nPress <kbd>Esc</kbd>.\n\n```mermaid\ngraph TD\nA-->B\n```\n"
	onEveryForge(t, func(s *scene) {
		s.post(s.verdict(at(10, text)))
		body := s.body("Slow.")
		s.holds(body, "Why", "Esc", "```mermaid")
		s.lacks(body, "private note", "onclick")
		for _, tag := range []string{"<details>", "</details>", "<summary>", "<kbd>"} {
			equal(s, tag, strings.Contains(body, tag), s.caps().HTML)
		}
	})
}

func TestALongTextIsStoredWholeOnRealGitea(t *testing.T) {
	pr := realgitea.NewPullRequest(t, usualBase, usualHead)
	s := &scene{T: t}
	var given verdict.Verdict
	s.must(json.Unmarshal([]byte(s.sample("long-text-on-gitea/input.json")), &given))
	forge, err := gitea.New(pr.Config())
	s.must(err)
	poster, err := review.NewPoster(forge, review.WithHead(pr.Head))
	s.must(err)
	res, err := poster.Post(t.Context(), pr.Ref, &given)
	if err != nil || len(res.Repairs) > 0 {
		t.Fatalf("post: %v, with the repairs %v", err, res.Repairs)
	}
	session, err := forge.Open(t.Context(), pr.Ref)
	s.must(err)
	snap, err := session.Snapshot(t.Context(), provider.Query{})
	s.must(err)
	s.holds(snap.Threads[0].Comments[0].Body, strings.TrimSpace(given.Summary))
}

func TestFixesOnOneMinifiedLineCostLinearMemory(t *testing.T) {
	const statement = "var a=call(b,c,d,e);"
	cost := func(count int) (bytes uint64) {
		on(t, everyforge.GitHub, func(s *scene) {
			s.open(files{}, files{"min.js": strings.Repeat(statement, count) + "\n"})
			v := s.verdict()
			for i := range count {
				column := i*len(statement) + 1
				edit := verdict.Edit{Start: verdict.Position{Line: 1, Column: column}, End: verdict.Position{Line: 1, Column: column + len("var")}, Unit: verdict.UTF16, Text: "let"}
				v.Findings = append(v.Findings, finding{Path: "min.js", Line: 1, Rule: "no-var", Body: "Unexpected var.", Edits: []verdict.Edit{edit}})
			}
			bytes = allocated(func() { equal(s, "merged", s.plan(s.poster(), v).Result.Count(review.Merged), count-1) })
		})
		return bytes
	}
	if small, large := cost(1000), cost(10_000); large > 20*small || large > 400*mebibyte {
		t.Errorf("1,000 fixes allocate %d MiB, and 10,000 allocate %d MiB", small/mebibyte, large/mebibyte)
	}
}
