// Package realgitea runs a real Gitea server for tests and benchmarks, and
// plays the people on its pull requests. It shares no code with the Gitea
// provider, so what it reads back is independent evidence.
//
// The binary is the one that REVIEWPOST_GITEA names, or else "gitea" on the
// PATH. A test package shares one server and gives each test a repository:
//
//	func TestMain(m *testing.M) { realgitea.Main(m) }
//
//	func TestPost(t *testing.T) {
//		pr := realgitea.NewPullRequest(t, base, head)
//		forge, err := gitea.New(pr.Config())
//		...
//	}
//
// Without a binary such tests are skipped, or fail if REVIEWPOST_REQUIRE_GITEA
// is set. A program calls [Start] and [Server.Stop] itself.
package realgitea
