package caused_test

import (
	"testing"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/caused"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/verdict"
)

func TestCause(t *testing.T) {
	const diff = `--- a/a.py
+++ b/a.py
@@ -1,3 +1,2 @@
 import os
-import sys
 print(sys.argv, typo)
--- a/requirements.txt
+++ b/requirements.txt
@@ -1,2 +1,3 @@
 first==1.0
 oldlib==1.0
+badlib==0.1
`
	parsed, err := source.NewDiff(&provider.Diff{Patch: []byte(diff)})
	if err != nil {
		t.Fatal(err)
	}
	judge := caused.NewJudge(source.NewCode(source.Revision{}, parsed), func(at source.Place) bool { return at == source.At("requirements.txt", 0, 3) })
	for _, c := range []struct {
		path   string
		line   int
		body   string
		want   caused.Cause
		better int
	}{
		{"a.py", 2, "Undefined name `sys`", caused.ByChange, 0},
		{"a.py", 2, "Undefined name `typo`", caused.Unknown, 0},
		{"a.py", 1, "`os` imported but unused", caused.Unknown, 0},
		{"b.py", 2, "Undefined name `sys`", caused.Unknown, 0},
		{"requirements.txt", 1, "Package 'badlib@0.1' is vulnerable.", caused.ByDependency, 3},
		{"requirements.txt", 1, "Package 'oldlib@1.0' is vulnerable.", caused.Earlier, 0},
	} {
		if why, line := judge.Cause(&verdict.Finding{Path: c.path, Line: c.line, Body: c.body, Linter: true}); why != c.want || line != c.better {
			t.Errorf("%s in %s: got cause %d and line %d, want %d and %d", c.body, c.path, why, line, c.want, c.better)
		}
	}
}
