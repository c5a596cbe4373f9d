package transport

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/reviewpost/reviewpost/provider"
)

// sdkCall behaves as SDKs do: it prefers the context's error to the client's,
// and has its own idea of rate limits.
func sdkCall(ctx context.Context, conn *Conn, method, url string, header http.Header) error {
	return conn.Call(ctx, func(ctx context.Context) error {
		req, err := http.NewRequestWithContext(ctx, method, url, http.NoBody)
		if err != nil {
			return err
		}
		req.Header.Set("Accept", "application/json")
		maps.Copy(req.Header, header)
		resp, err := conn.HTTPClient().Do(req)
		if ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			return err
		}
		defer resp.Body.Close()
		if resp.StatusCode != http.StatusOK || resp.Header.Get("X-RateLimit-Remaining") != "" {
			return errors.New("the SDK's own handling ran")
		}
		return json.NewDecoder(resp.Body).Decode(new(struct{ ID int }))
	})
}

func TestSDKFailuresAreProviderErrors(t *testing.T) {
	cutJSON := reply(200, `{"id`, "Content-Type", "application/json")
	for _, tt := range []struct {
		name, method string
		steps        []step
		want         provider.ErrorKind
	}{
		{"last of the budget", http.MethodGet, []step{reply(200, "{}", "X-RateLimit-Remaining", "0")}, ""},
		{"refusal", http.MethodPost, []step{reply(403, "")}, provider.ErrForbidden},
		{"read cut short", http.MethodGet, []step{cutJSON, ok}, ""},
		{"create cut short", http.MethodPost, []step{cutJSON, ok}, provider.ErrUnknownOutcome},
		{"read not decoded", http.MethodGet, []step{reply(200, `{"id": "x"}`)}, provider.ErrUnavailable},
		{"create not decoded", http.MethodPost, []step{reply(200, `{"id": "x"}`)}, provider.ErrUnknownOutcome},
		{"context ends in a read", http.MethodGet, []step{hang}, provider.ErrUnavailable},
		{"context ends in a create", http.MethodPost, []step{hang}, provider.ErrUnknownOutcome},
	} {
		t.Run(tt.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				conn, _ := dial(t, Forge{}, provider.Config{}, tt.steps...)
				ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
				defer cancel()
				wantKind(t, sdkCall(ctx, conn, tt.method, "https://forge.test/api/notes", nil), tt.want)
			})
		})
	}
}
