package transport

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/reviewpost/reviewpost/provider"
)

func TestRequestsStayOnTheOrigin(t *testing.T) {
	for target, allowed := range map[string]bool{
		"https://FORGE.test:443/other":  true,
		"https://elsewhere.test/api":    false,
		"https://sub.forge.test/api":    false,
		"https://forge.test:8443/api":   false,
		"http://forge.test/api":         false,
		"http://forge.test:443/api":     false,
		"https://user@forge.test/api":   false,
		"https://forge.test@other.test": false,
	} {
		want, sent := provider.ErrInvalid, 0
		if allowed {
			want, sent = "", 1
		}
		t.Run(target, func(t *testing.T) {
			linked, s := dial(t, Forge{}, provider.Config{}, ok)
			_, err := linked.Bytes(t.Context(), target, "*/*")
			wantKind(t, err, want)
			redirected, r := dial(t, Forge{}, provider.Config{}, reply(307, "", "Location", target), ok)
			wantKind(t, sdkCall(t.Context(), redirected, http.MethodGet, "https://forge.test/api/a", nil), want)
			if len(s.seen) != sent || len(r.seen) != sent+1 {
				t.Errorf("the link made %d requests and the redirect %d", len(s.seen), len(r.seen))
			}
		})
	}
}

func TestRedirectLoopEnds(t *testing.T) {
	conn, _ := dial(t, Forge{}, provider.Config{}, reply(302, "", "Location", "/api/a"))
	_, err := conn.Bytes(t.Context(), "/a", "*/*")
	wantKind(t, err, provider.ErrInvalid)
}

func TestNamesCannotSteerAPath(t *testing.T) {
	conn, s := dial(t, Forge{}, provider.Config{}, ok)
	for _, name := range []string{"", ".", "..", "a/../b"} {
		_, err := conn.Bytes(t.Context(), Path("files", name), "*/*")
		wantKind(t, err, provider.ErrInvalid)
	}
	_, err := conn.Bytes(t.Context(), Path("files", "a/b c?d#e%2F..f"), "*/*")
	wantKind(t, err, "")
	if got, want := s.seen[0].URL.String(), "https://forge.test/api/files/a%2Fb%20c%3Fd%23e%252F..f"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestRedact(t *testing.T) {
	s := newSecret(testToken)
	spellings := []string{testToken, url.QueryEscape(testToken), url.PathEscape(testToken)}
	for _, user := range []string{"", ":", "a:", "bot@example.test:"} {
		spellings = append(spellings, base64.StdEncoding.EncodeToString([]byte(user+testToken)), base64.URLEncoding.EncodeToString([]byte(user+testToken+"\n")))
	}
	for _, spelling := range spellings {
		got := s.redact("sent " + spelling + " twice " + spelling)
		if strings.Count(got, mask) != 2 || strings.Contains(got, spelling[len(spelling)-14:]) {
			t.Errorf("%s became %q", spelling, got)
		}
	}
	for _, short := range []string{"", "t", "token"} {
		if got := newSecret(short).redact("the token"); got != "the token" {
			t.Errorf("the token %q made %q", short, got)
		}
	}
}

func TestErrorsNeverHoldTheToken(t *testing.T) {
	for _, echo := range []step{
		reply(400, strings.Repeat("x", 1990)+testToken, "Content-Type", "text/plain"),
		reply(307, "", "Location", "https://other.test/"+testToken),
		fail(fmt.Errorf("proxy: %w", errors.New("bad header "+testToken))),
	} {
		synctest.Test(t, func(t *testing.T) {
			conn, _ := dial(t, Forge{}, provider.Config{}, echo)
			_, err := conn.Bytes(t.Context(), Path(testToken), "*/*")
			if err == nil {
				t.Fatal("no error")
			}
			for ; err != nil; err = errors.Unwrap(err) {
				if strings.Contains(err.Error(), "glpat") {
					t.Errorf("leaked in %v", err)
				}
			}
		})
	}
}

func TestBadConfig(t *testing.T) {
	for _, cfg := range []provider.Config{
		{},
		{BaseURL: "forge.test"},
		{BaseURL: "ftp://forge.test"},
		{BaseURL: "https://bot:hunter2@forge.test"},
		{BaseURL: "https://forge.test?token=hunter2"},
		{BaseURL: "https://forge.test", Token: "hunter2\nX: y"},
		{BaseURL: "https://forge.test", MaxWait: -1},
	} {
		_, err := New(Forge{Name: "forge"}, cfg)
		if wantKind(t, err, provider.ErrInvalid); strings.Contains(err.Error(), "hunter2") {
			t.Errorf("leaked in %v", err)
		}
	}
}

func TestTokenSource(t *testing.T) {
	var asked []provider.Ref
	var failure error
	source := func(_ context.Context, ref provider.Ref) (string, error) {
		asked = append(asked, ref)
		return "from-the-source\n", failure
	}
	forge := Forge{Authorize: func(r *http.Request, token string) { r.Header.Set("Private-Token", token) }}
	conn, s := dial(t, forge, provider.Config{TokenSource: source}, ok)
	for range 2 {
		wantKind(t, post(t.Context(), conn, "/a"), "")
	}
	_, err := conn.client.Connect(t.Context(), provider.Ref{Owner: "..", Repo: "r", Number: 1})
	wantKind(t, err, provider.ErrInvalid)
	if h := s.seen[1].Header; len(asked) != 1 || asked[0] != testRef || h.Get("Private-Token") != "from-the-source" || h.Get("Authorization") != "" {
		t.Errorf("asked for %v and sent %v", asked, h)
	}

	failure = errors.New("no installation")
	_, err = conn.client.Connect(t.Context(), testRef)
	if wantKind(t, err, provider.ErrUnauthorized); !errors.Is(err, failure) {
		t.Errorf("the cause is missing from %v", err)
	}
}

func BenchmarkRedact(b *testing.B) {
	for _, size := range []int{1 << 8, 1 << 20} {
		s, text := newSecret(testToken), strings.Repeat("glpat-a/", size/8)
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			b.SetBytes(int64(size))
			for b.Loop() {
				s.redact(text)
			}
		})
	}
}
