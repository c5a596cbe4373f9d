// Package lives holds only tests. Each plays the long life of a pull request, in
// which an author pushes, bots review and people answer, and after every step
// compares the forge with an oracle.
//
// The oracle is written from the rules in docs/posting.md. It shares no code with
// the library, and takes every diff from real git. A life follows from its seed,
// so the name of a failed one is enough to repeat it:
//
//	go test ./internal/lives -run 'TestLives/seed_17$' -lives 18 -v
//
// A few lives run by default, and 2,000 with REVIEWPOST_EXHAUSTIVE=1.
package lives
