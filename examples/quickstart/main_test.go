package main

import (
	"strings"
	"testing"
)

func TestPostsOnceAndShowsThePullRequest(t *testing.T) {
	var out strings.Builder
	if err := run(t.Context(), &out); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"shop/total.go:5", "shop/total.go:8", "```suggestion", "Invoices know nothing",
		"First post: 2 inline, 1 summary; request_changes (2 writes)",
		"Second post: 3 duplicate; request_changes; already_posted (0 writes)",
	} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("the output lacks %q:\n%s", want, &out)
		}
	}
}
