package dedup_test

import (
	"context"
	"fmt"
	"log"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/verdict"
)

func ExampleSame() {
	at := func(line int, body string) dedup.Item { return dedup.Item{Path: "fetch.go", Line: line, Body: body} }

	fmt.Println(dedup.Same(
		at(12, "The response body is never closed, which leaks the connection."),
		at(40, "Connection leak: nothing closes the body of the response.")))
	fmt.Println(dedup.Same(
		at(3, "`os` is imported but not used"),
		at(3, "`io` is imported but not used")))
	// Output:
	// true
	// false
}

func ExampleMatch() {
	threads := []dedup.Item{
		{Path: "fetch.go", Line: 8, Body: "Please give this client a timeout."},
		{Path: "fetch.go", Line: 12, Body: "Connection leak: nothing closes the body of the response."},
	}
	findings := []dedup.Item{
		{Path: "fetch.go", Line: 14, Body: "The response body is never closed, which leaks the connection."},
		{Path: "fetch.go", Line: 14, Body: "A status of 404 is treated as success."},
	}
	partners, err := dedup.Match(context.Background(), findings, threads)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(partners)
	// Output: [1 -1]
}

// Two lines had the same finding. A push fixes the first and moves the second.
func ExamplePair() {
	see := func(line int, file ...string) dedup.Sighting {
		lines := make([]anchor.Line, len(file))
		for i, text := range file {
			lines[i] = anchor.Line{Number: i + 1, Text: text}
		}
		f := &verdict.Finding{Line: line, Body: "The error is not checked."}
		return dedup.Sighting{Key: dedup.NewKey(f, dedup.NewSource(lines)), Path: "store.go", Line: line}
	}
	before := []string{"load(f)", "f.Close()", "", "save(f)", "f.Close()"}
	after := []string{"load(f)", "check(f.Close())", "f = create()", "", "save(f)", "f.Close()"}

	earlier := []dedup.Sighting{see(2, before...), see(5, before...)}
	fmt.Println(dedup.Pair([]dedup.Sighting{see(6, after...)}, earlier))
	// Output: [1]
}

func ExampleRepeats() {
	findings := []*verdict.Finding{
		{Path: "fetch.go", Line: 12, Severity: verdict.High, Body: "The response body is never closed: a connection leak."},
		{Path: "fetch.go", Line: 12, Severity: verdict.Low, Body: "Connection leak: nothing closes the body of the response."},
	}
	for i, kept := range dedup.Repeats(findings) {
		if kept != i {
			dedup.Merge(findings[kept], findings[i])
			fmt.Println(findings[kept].Severity, "-", findings[kept].Body)
		}
	}
	// Output: high - Connection leak: nothing closes the body of the response.
}

func ExampleMark() {
	body := dedup.Mark("Close the file.", dedup.Marker{Bot: "lint", Data: []byte("run 17")}, dedup.HTMLComment)

	text, m, err := dedup.Unmark(body)
	fmt.Printf("%q by %s in %s, %v\n", text, m.Bot, m.Data, err)

	_, _, err = dedup.Unmark(body + "\n\nI pasted that.")
	fmt.Println(err)
	// Output:
	// "Close the file." by lint in run 17, <nil>
	// the body does not end in a marker
}
