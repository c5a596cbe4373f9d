package fakeforge_test

import (
	"fmt"
	"net/http"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

// A thread follows its line through a push, and its suggestion still applies.
func Example() {
	forge := fakeforge.NewForge(fakeforge.ApplyWholeLines) // or any fake's New
	pr := forge.OpenPR(fakeforge.NewPR{
		Title: "Greet",
		Head:  fakeforge.Files{"greet.sh": "name=$1\necho $name\n"},
	})
	thread := pr.Comment(fakeforge.Bot, fakeforge.Position{Path: "greet.sh", Line: 2},
		"Quote it.\n\n```suggestion\necho \"$name\"\n```\n\n<!-- a marker -->")
	pr.Reply(fakeforge.Author, thread.ID, "Will do.")
	pr.Push(fakeforge.Edit{Write: fakeforge.Files{"greet.sh": "set -u\nname=$1\necho $name\n"}, SHA: "c0ffee1"})
	fmt.Println(pr)

	if _, err := pr.ApplySuggestion(thread.ID); err != nil {
		fmt.Println(err)
	}
	script, _ := pr.File("greet.sh")
	fmt.Print(script)
	// Output:
	// example/shop#1: Greet (open, at c0ffee1)
	//
	// --- greet.sh:3
	//      1 | set -u
	//      2 | name=$1
	// >    3 | echo $name
	// review-bot:
	//     Quote it.
	//
	//     ```suggestion
	//     echo "$name"
	//     ```
	// author:
	//     Will do.
	//
	// set -u
	// name=$1
	// echo "$name"
}

func ExampleServer_OnRequest() {
	server := fakeforge.NewServer(fakeforge.Wire{Handler: http.NotFoundHandler()}) // or any fake's New
	server.OnRequest(func(r fakeforge.Request) fakeforge.Fault {
		if r.Index == 1 {
			return fakeforge.ErrorBefore
		}
		return fakeforge.NoFault
	})
	for range 2 {
		if resp, err := server.Client().Get(server.Config().BaseURL + "/nothing"); err == nil {
			resp.Body.Close()
		}
	}
	for _, r := range server.Requests() {
		fmt.Println(r, r.Status)
	}
	// Output:
	// GET /nothing 404
	// GET /nothing 502
}
