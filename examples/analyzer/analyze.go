package main

import (
	"cmp"
	"context"
	"fmt"
	"go/ast"
	"go/token"
	"maps"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/reviewpost/reviewpost/verdict"
)

// analyze returns the findings and the files that were analysed, with paths
// relative to root. There is at least one file.
func analyze(ctx context.Context, root, dir string, patterns []string) ([]verdict.Finding, []string, error) {
	// These analyzers need no facts, so dependencies need not be parsed.
	pkgs, err := packages.Load(&packages.Config{Context: ctx, Dir: dir, Mode: packages.LoadSyntax | packages.NeedModule, Tests: true}, patterns...)
	if err != nil {
		return nil, nil, err
	}

	// A file belongs to its package and to that package's test variant. One is enough.
	type source struct {
		path string
		pkg  *packages.Package
	}
	sources, paths := map[string]source{}, map[string]bool{}
	for _, pkg := range pkgs {
		if len(pkg.Errors) > 0 {
			return nil, nil, fmt.Errorf("package %s: %w", pkg.ID, pkg.Errors[0])
		}
		for _, file := range pkg.Syntax {
			name := pkg.Fset.File(file.FileStart).Name()
			if path, err := filepath.Rel(root, name); err == nil && filepath.IsLocal(path) && !ast.IsGenerated(file) {
				sources[name] = source{filepath.ToSlash(path), pkg}
				paths[filepath.ToSlash(path)] = true
			}
		}
	}
	if len(paths) == 0 {
		return nil, nil, fmt.Errorf("%q matches no Go file in the checkout", patterns)
	}

	graph, err := checker.Analyze(analyzers, pkgs, nil)
	if err != nil {
		return nil, nil, err
	}
	var findings []verdict.Finding
	for _, act := range graph.Roots {
		if act.Err != nil {
			return nil, nil, fmt.Errorf("%s: %w", act, act.Err)
		}
		for _, d := range act.Diagnostics {
			file := act.Package.Fset.File(d.Pos)
			if src := sources[file.Name()]; src.pkg == act.Package {
				findings = append(findings, newFinding(act.Analyzer, d, file, src.path))
			}
		}
	}
	slices.SortStableFunc(findings, func(a, b verdict.Finding) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line))
	})
	return findings, slices.Sorted(maps.Keys(paths)), nil
}

func newFinding(a *analysis.Analyzer, d analysis.Diagnostic, file *token.File, path string) verdict.Finding {
	position := func(pos token.Pos) verdict.Position {
		p := file.PositionFor(pos, false) // as in the file, whatever a //line directive says
		return verdict.Position{Line: p.Line, Column: p.Column}
	}
	f := verdict.Finding{
		Path: path, StartLine: position(d.Pos).Line, Line: position(max(d.Pos, d.End)).Line,
		Severity: verdict.Low, Body: d.Message, Rule: a.Name, HelpURL: cmp.Or(d.URL, a.URL),
	}
	if len(d.SuggestedFixes) == 0 {
		return f
	}

	// Further fixes are alternatives to the first.
	fix := d.SuggestedFixes[0]
	for _, e := range fix.TextEdits {
		if int(e.Pos) < file.Base() || int(e.Pos) > file.Base()+file.Size() {
			// A suggestion changes one file, and part of a fix is a wrong fix.
			f.Edits, f.Advice = nil, fix.Message
			break
		}
		f.Edits = append(f.Edits, verdict.Edit{
			Start: position(e.Pos), End: position(max(e.Pos, e.End)), Unit: verdict.Bytes, Text: string(e.NewText),
		})
	}
	return f
}
