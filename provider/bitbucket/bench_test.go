package bitbucket_test

import (
	"fmt"
	"testing"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/bitbucket/bitbuckettest"
)

// The times include the fake's.
func BenchmarkReads(b *testing.B) {
	for _, size := range []int{100, 1000} {
		f := setup(b, size)
		f.chatter(size)
		run := func(name string, read func()) {
			b.Run(fmt.Sprintf("%s/%d", name, size), func(b *testing.B) {
				for b.Loop() {
					read()
					f.server.ResetRequests()
				}
			})
		}
		run("Snapshot", func() { f.read(provider.Query{}) })
		run("Diff", func() { f.diff() })
		f.server.Configure(bitbuckettest.Settings{MaxDiffBytes: 1000})
		run("DiffByPath", func() { f.diff("f1.go", "new.go") })
	}
}
