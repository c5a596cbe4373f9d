package gitea

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

func (s *session) SetStatus(ctx context.Context, commit string, st provider.Status) error {
	if err := st.Validate(); err != nil {
		return err
	}
	request := newStatus{State: st.State, Context: st.Name, Description: st.Description, URL: st.URL}
	return s.call(transport.Repeatable(ctx), http.MethodPost, s.repoPath("statuses", commit), request, nil)
}

// newestStatus returns the status that counts under name on a commit, or nil.
func (s *session) newestStatus(ctx context.Context, commit, name string) (*provider.Status, error) {
	// The default order is by the second, in which pages can overlap and leave gaps.
	all, _, err := list[status](ctx, s.conn, s.repoPath("statuses", commit)+"?sort=highestindex&limit=50")
	all = slices.DeleteFunc(all, func(st status) bool { return st.Context != name })
	if len(all) == 0 {
		return nil, err
	}
	newest := slices.MaxFunc(all, func(a, b status) int { return cmp.Compare(a.ID, b.ID) })
	state := provider.StatusFailure // also for "error", and for "warning", which some versions let pass
	switch newest.State {
	case "success", "skipped":
		state = provider.StatusSuccess
	case "pending":
		state = provider.StatusPending
	}
	return &provider.Status{Name: name, State: state, Description: newest.Description, URL: newest.URL}, nil
}
