package gitlab_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/gitlab"
	"github.com/reviewpost/reviewpost/provider/gitlab/gitlabtest"
)

func TestNotesKeepToTheLimitOfTheHost(t *testing.T) {
	for host, perMinute := range map[string]int{"https://gitlab.com": 60, "https://gitlab.test": 300} {
		synctest.Test(t, func(t *testing.T) {
			server := gitlabtest.New()
			pr := server.OpenPR(fakeforge.NewPR{})
			cfg := server.Config() // whose client reaches the fake under any name
			cfg.BaseURL, cfg.MaxWait = host, time.Second

			// sendNotes starts a process, and returns how many of n notes it stored.
			sendNotes := func(n int) (stored int) {
				forge, err := gitlab.New(cfg)
				if err != nil {
					t.Fatal(err)
				}
				session, err := forge.Open(t.Context(), pr.Ref())
				for ; err == nil && stored < n; stored++ {
					if _, err = session.Comment(t.Context(), provider.NewComment{Body: "A note.", Informational: true}); err != nil {
						break
					}
				}
				return stored
			}
			if stored, sent := sendNotes(perMinute+1), len(server.Writes()); stored != perMinute+1 || sent != stored {
				t.Errorf("%s: %d notes were stored in %d requests, want %d of each", host, stored, sent, perMinute+1)
			}
			if stored := sendNotes(perMinute); stored != perMinute-1 {
				t.Errorf("%s: the fake took %d notes from a second process in that minute, want %d", host, stored, perMinute-1)
			}
		})
	}
}
