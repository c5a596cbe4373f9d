package review_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

// longToken is longer than what an error quotes of a value.
const longToken = "made_up_0123456789abcdefghijklmnopqrstuvwxyz0123456789abcdefghijklmnopqrstuvwxyz0123456789"

func (s *scene) useLongToken() {
	s.server.AddToken(longToken, fakeforge.Grant{Account: fakeforge.Bot})
	s.token = longToken
}

// keepsSecret fails if any of the values shows even the start of the token.
func (s *scene) keepsSecret(what string, values ...any) {
	s.Helper()
	for _, v := range values {
		data, _ := json.Marshal(v)
		if text := fmt.Sprintf("%+v %s", v, data); strings.Contains(text, longToken[:16]) {
			s.Errorf("%s shows the token: %s", what, text)
		}
	}
}

func leaky() finding {
	return finding{
		ID: longToken, Path: "a.go", Line: 10, Title: longToken, Body: "It holds " + longToken, Quote: "key = " + longToken,
		Category: longToken, Replacement: new("secret = " + longToken),
	}
}

func TestTheTokenIsInNoBodyPlanLogOrResult(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.useLongToken()
		s.open(usualBase, files{"a.go": strings.Replace(usualHead["a.go"], "changed(10)", "key = "+longToken, 1)})
		v := s.verdict(leaky(), finding{Path: longToken + ".go", Line: 1, Body: "Unplaced."}, fixing(11, 11, "Beside it.", ""))
		v.Summary, v.Tool, v.RunID = longToken, longToken, longToken
		v.Actions = []verdict.Action{{Thread: longToken, Do: verdict.Reply, Body: longToken}}

		plan, err := s.poster().Plan(s.Context(), s.pr.Ref(), v)
		s.must(err)
		s.keepsSecret("the plan", plan, plan.Steps, plan.Result)

		var log bytes.Buffer
		s.server.FailNextWrite(fakeforge.LostReply)
		res := s.post(v, review.WithLogger(slog.New(slog.NewTextHandler(&log, nil))))
		s.expect(res, "inline", "summary", "inline")
		s.keepsSecret("the call", res, log.String(), s.pr.Reviews())
		for _, t := range s.pr.Threads() {
			s.keepsSecret("a body", t.Comments[0].Body, markerData(t.Comments[0].Body))
		}
	})
}

func TestTheTokenIsInNoRefusal(t *testing.T) {
	quoting := errors.New("cannot use " + longToken)
	echoInReply := func(r *http.Request, _ string, _ send) (*http.Response, error) {
		return answer(http.StatusUnauthorized, fmt.Sprintf(`{"message": %q, "error": {"message": %[1]q}}`, fmt.Sprint(longToken, r.Header)))
	}
	for name, tc := range map[string]struct {
		spoil  func(*verdict.Verdict)
		option review.Option
		layer  layer
	}{
		"no head":              {spoil: func(v *verdict.Verdict) { v.HeadSHA = "" }},
		"a bad head":           {spoil: func(v *verdict.Verdict) { v.HeadSHA = longToken }},
		"another head":         {spoil: func(v *verdict.Verdict) { v.HeadSHA = strings.Repeat("a", 40) }},
		"a decision":           {spoil: func(v *verdict.Verdict) { v.Decision = longToken }},
		"a severity":           {spoil: func(v *verdict.Verdict) { v.Findings[0].Severity = longToken }},
		"an option":            {option: review.WithHead(longToken)},
		"a limit":              {option: review.WithLimits(verdict.Limits{TextBytes: 10})},
		"a rule":               {option: review.WithRule(func(*review.Proposal) error { return quoting })},
		"triage":               {option: review.WithTriage(func(context.Context, *verdict.Finding) (bool, error) { return false, quoting })},
		"the forge's echo":     {layer: echoInReply},
		"the transport's echo": {layer: func(*http.Request, string, send) (*http.Response, error) { return nil, quoting }},
	} {
		t.Run(name, func(t *testing.T) {
			onEveryForge(t, func(s *scene) {
				s.useLongToken()
				v := s.verdict(leaky(), finding{Path: longToken, Body: "Unplaced."})
				var opts []review.Option
				switch {
				case tc.spoil != nil:
					tc.spoil(v)
				case tc.layer != nil:
					s.behind(tc.layer)
				default:
					opts = append(opts, tc.option)
				}
				res, postErr := s.poster().Post(s.Context(), s.pr.Ref(), v, opts...)
				_, planErr := s.poster().Plan(s.Context(), s.pr.Ref(), v, opts...)
				if postErr == nil || planErr == nil || len(res.Findings) != 2 {
					s.Fatalf("got %v and %v, with %s; want refusals", postErr, planErr, res)
				}
				s.keepsSecret("the refusal", res, postErr, planErr)
			})
		})
	}
}

// elsewhereHost is never dialled: the scene's transport has no network.
const elsewhereHost = "elsewhere.test"

// staysHome fails the test on a request for another host.
func (s *scene) staysHome(l layer) (restore func()) {
	return s.behind(func(r *http.Request, body string, send send) (*http.Response, error) {
		if strings.Contains(r.URL.Host, elsewhereHost) {
			s.Errorf("%s %s was sent, with the header %v", r.Method, r.URL, r.Header)
		}
		return l(r, body, send)
	})
}

func TestNoRequestFollowsARedirectToAnotherHost(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		for target, hit := 0, true; hit; target++ {
			s.open(usualBase, usualHead)
			var mu sync.Mutex
			n := -1
			status := []int{http.StatusMovedPermanently, http.StatusFound, http.StatusTemporaryRedirect}[target%3]
			restore := s.staysHome(func(r *http.Request, body string, send send) (*http.Response, error) {
				mu.Lock()
				n++
				mine := n
				mu.Unlock()
				if mine == target {
					return answer(status, "", "Location", "https://"+elsewhereHost+r.URL.RequestURI())
				}
				return send(body)
			})
			_, _ = s.try(s.verdict(at(10, "aardvark"))) // it may fail, as long as it stays home
			restore()
			if hit = n >= target; !hit {
				s.shownOnce("aardvark")
				equal(s, "every request was redirected in turn", target > 4, true)
			}
		}
	})
}

var ownOrigin = regexp.MustCompile(`https?://[\w.:-]+`)

func TestNoRequestFollowsALinkToAnotherHost(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		for range 230 {
			s.pr.Comment(fakeforge.Author, fakeforge.Position{Path: "a.go", Line: 13}, "Why?")
			s.pr.Comment(fakeforge.Author, fakeforge.Position{}, "Why?")
		}
		s.staysHome(func(_ *http.Request, body string, send send) (*http.Response, error) {
			resp, err := send(body)
			if err != nil || resp.StatusCode != http.StatusOK {
				return resp, err
			}
			text, err := io.ReadAll(resp.Body)
			resp.Body = io.NopCloser(bytes.NewReader(ownOrigin.ReplaceAll(text, []byte("https://"+elsewhereHost))))
			if link := resp.Header.Get("Link"); link != "" {
				resp.Header.Set("Link", ownOrigin.ReplaceAllString(link, "https://"+elsewhereHost))
			}
			resp.ContentLength = -1
			return resp, err
		})
		// A provider either pages by itself or fails; it never reads a part.
		if history, err := s.poster().History(s.Context(), s.pr.Ref()); err == nil {
			equal(s, "threads", len(history.Threads), 460)
		}
		if _, err := s.try(s.verdict(at(10, "aardvark"))); err == nil {
			s.shownOnce("aardvark")
		}
	})
}

func TestNamesCannotAlterARequestsPath(t *testing.T) {
	awkward := []string{"..", ".", "a/../b", "../../user", "x?y=1", "x#y", `x\y`, "%2e%2e", "..%2f..", "x%3Fy=1", "x\ny", "/x", "x/", "x;y=1", "x@y", "{x}"}
	onEveryForge(t, func(s *scene) {
		s.staysHome(func(r *http.Request, body string, send send) (*http.Response, error) {
			segments := strings.Split(r.URL.Path, "/")
			if slices.Contains(segments, "..") || slices.Contains(segments, ".") || r.URL.Query().Has("y") || r.URL.Fragment != "" {
				s.Errorf("a name steered %s %s", r.Method, r.URL)
			}
			return send(body)
		})
		for _, name := range awkward {
			// Each would name the scene's pull request if it were not escaped.
			for _, ref := range []provider.Ref{
				{Owner: name, Repo: "shop"}, {Owner: "example", Repo: name},
				{Owner: "x/" + name + "/example", Repo: "shop"}, {Owner: "example", Repo: "x/" + name + "/shop"},
				{Owner: "example", Repo: "sho%70"}, {Owner: "exampl%65", Repo: "shop"},
			} {
				ref.Number = s.pr.Ref().Number
				_, err := s.poster().Post(s.Context(), ref, s.verdict(at(10, "aardvark")))
				if !errors.Is(err, provider.ErrInvalid) && !errors.Is(err, provider.ErrNotFound) {
					s.Errorf("%+v: %v", ref, err)
				}
			}

			session, err := s.provider().Open(s.Context(), s.pr.Ref())
			s.must(err)
			for _, path := range []string{name, "x/" + name + "/a.go", "a.go" + name} {
				if _, err := session.ReadFile(s.Context(), s.pr.Head(), path); err == nil && !strings.HasPrefix(name, ".") {
					s.Errorf("the path %q read a file", path)
				}
			}
		}
		equal(s, "writes", len(s.server.Writes()), 0)
	})
}
