package providertest

import (
	"strings"

	"github.com/reviewpost/reviewpost/provider"
)

func checkStatus(s *suite) {
	s.openUsual()
	gate := provider.Status{Name: "review/gate", State: provider.StatusPending, URL: "https://ci.test/runs/1?a=b"}
	if !s.caps.Status {
		s.wantError("SetStatus", s.session().SetStatus(s.Context(), s.pr.Head, gate), provider.ErrUnsupported)
		s.wantStatus(gate.Name, nil)
		return
	}
	s.wantStatus(gate.Name, nil)
	longest := provider.Status{
		Name:        strings.Repeat("n", provider.MaxStatusName),
		State:       provider.StatusFailure,
		Description: "“Größe” <b> & " + strings.Repeat("d", provider.MaxStatusDescription-len("“Größe” <b> & ")),
	}
	s.setStatus(s.pr.Head, longest)
	for _, gate.State = range []provider.StatusState{provider.StatusPending, provider.StatusFailure, provider.StatusSuccess, provider.StatusFailure} {
		gate.Description = "Now " + string(gate.State) + "."
		s.setStatus(s.pr.Head, gate)
		s.wantStatus(gate.Name, &gate)
	}
	gate.Description = "Only the words differ."
	s.setStatus(s.pr.Head, gate)
	s.wantStatus(gate.Name, &gate)
	s.wantStatus(longest.Name, &longest)
	s.wantStatus("review", nil)

	longest.Name += "n"
	s.wantError("SetStatus with too long a name", s.session().SetStatus(s.Context(), s.pr.Head, longest), provider.ErrInvalid)

	// A status is for one commit, also when it is set after a push.
	s.pushShift()
	s.wantStatus(gate.Name, nil)
	gate.State = provider.StatusSuccess
	s.setStatus(s.pr.Head, gate)
	s.wantStatus(gate.Name, nil)
}

func (s *suite) setStatus(commit string, status provider.Status) {
	s.Helper()
	s.twice("SetStatus", func(session provider.Session) error { return session.SetStatus(s.Context(), commit, status) })
	if s.extras.Status != nil {
		if got := s.extras.Status(s.pr, commit, status.Name); got != status.State {
			s.Errorf("the forge shows the status %q as %q, want %q", status.Name, got, status.State)
		}
	}
}

func (s *suite) wantStatus(name string, want *provider.Status) {
	s.Helper()
	snap := s.snapshotOn(s.session(), provider.Query{Status: name})
	got := snap.Status
	if got != nil && want != nil && want.URL == "" && got.URL == snap.PullRequest.URL {
		got.URL = ""
	}
	if (got == nil) != (want == nil) || got != nil && *got != *want {
		s.Errorf("the status %q reads as %+v, want %+v", name, got, want)
	}
}
