package fakeforge

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/provider"
)

func TestOpenDiff(t *testing.T) {
	diff, err := os.ReadFile("../../testdata/samples/pr.diff")
	if err != nil {
		t.Fatal(err)
	}
	pr, err := NewForge(nil).OpenDiff(NewPR{HeadSHA: "abc"}, diff)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "the patch", pr.Diff().Patch, diff)
	equal(t, "changes", names(pr.Diff()), []string{
		"assets/badge.bin>assets/badge.bin", "docs/prices.md>docs/pricing.md", "shop/cart.go>shop/cart.go", ">shop/coupon.go", "shop/legacy.go>",
	})
	want, _ := os.ReadFile("../../testdata/samples/head/shop/coupon.go.txt")
	got, _ := pr.Repo().ReadFile("abc", "shop/coupon.go")
	equal(t, "an added file", string(got), string(want))
	for _, path := range []string{"shop/cart.go", "shop/invoice.go"} {
		if _, err := pr.Repo().ReadFile("abc", path); !errors.Is(err, provider.ErrUnsupported) {
			t.Errorf("ReadFile(%s): %v", path, err)
		}
	}
	equal(t, "code", pr.Comment(Bot, Position{Path: "shop/cart.go", Line: 20}, "x").Code, "\t\tit := items[i]")
}

func TestOpenDiffReadsWhatAnchorReads(t *testing.T) {
	const hunks = "@@ -1,2 +1,1 @@\n-a\n-b\n+c\n@@ -5,0 +5,1 @@\n+d\n@@ -9,1 +8,0 @@\n-e\n@@ -20,3 +19,2 @@\n f\n-g\n h\n"
	const git = "diff --git a/src/x b/src/x\n--- a/src/x\n+++ b/src/x\n" + hunks
	for name, diff := range map[string]string{
		"git":       git,
		"no prefix": "diff --git src/x src/x\n--- src/x\n+++ src/x\n" + hunks,
		"plain":     "--- a/src/x\n+++ b/src/x\n" + hunks,
		"BOM":       "\uFEFF" + git,
		"CRLF":      strings.ReplaceAll(git, "\n", "\r\n"),
		"mode only": "diff --git a/run b/run\nold mode 100644\nnew mode 100755\n" + git,
	} {
		pr, err := NewForge(nil).OpenDiff(NewPR{}, []byte(diff))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		c, _ := pr.Diff().File("src/x")
		equal(t, name, strings.ReplaceAll(c.Hunks, "\r", ""), hunks)
	}
	if _, err := NewForge(nil).OpenDiff(NewPR{}, []byte("no diff at all\n")); err == nil {
		t.Error("text that is no diff was accepted")
	}
}
