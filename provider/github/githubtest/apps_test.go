package githubtest_test

import (
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	sdk "github.com/google/go-github/v62/github"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/github"
	"github.com/reviewpost/reviewpost/provider/github/githubtest"
)

func newKey(t *testing.T) *rsa.PrivateKey {
	key, err := rsa.GenerateKey(rand.Reader, 1024) // small, to be quick
	if err != nil {
		t.Fatal(err)
	}
	return key
}

// sign makes a JSON web token whose times are counted from now.
func sign(t *testing.T, key *rsa.PrivateKey, alg, issuer string, issued, expires time.Duration) string {
	encode, now := base64.RawURLEncoding.EncodeToString, time.Now()
	text := encode(fmt.Appendf(nil, `{"alg":%q}`, alg)) + "." +
		encode(fmt.Appendf(nil, `{"iss":%s,"iat":%d,"exp":%d}`, issuer, now.Add(issued).Unix(), now.Add(expires).Unix()))
	digest := sha256.Sum256([]byte(text))
	signature, err := rsa.SignPKCS1v15(nil, key, crypto.SHA256, digest[:])
	if err != nil {
		t.Fatal(err)
	}
	return text + "." + encode(signature)
}

func TestAnAppProvesItselfWithItsKey(t *testing.T) {
	const installation = "/repos/example/shop/installation"
	c, key, other := setUp(t), newKey(t), newKey(t)
	own := c.server.InstallApp(githubtest.App{ID: 42, Key: &key.PublicKey}, "example")
	foreign := c.server.InstallApp(githubtest.App{ID: 43, Key: &other.PublicKey}, "elsewhere")
	mint := func(id int64) string { return fmt.Sprintf("/app/installations/%d/access_tokens", id) }

	for token, want := range map[string]string{
		c.token: "could not be decoded",
		sign(t, other, "RS256", "42", -time.Minute, time.Minute): "could not be decoded",
		sign(t, key, "RS256", "43", -time.Minute, time.Minute):   "could not be decoded",
		sign(t, key, "none", "42", -time.Minute, time.Minute):    "could not be decoded",
		sign(t, key, "RS256", "42", time.Hour, time.Minute):      "'iat'",
		sign(t, key, "RS256", "42", -time.Hour, -time.Minute):    "the future time",
		sign(t, key, "RS256", "42", -time.Minute, time.Hour):     "too far in the future",
	} {
		c.token = token
		c.expect("GET", installation, "", 401, want)
		c.expect("POST", mint(own), "", 401, want)
	}
	for _, issuer := range []string{`42`, `"42"`} {
		c.token = sign(t, key, "RS256", issuer, -time.Minute, 9*time.Minute)
		c.expect("GET", installation, "", 200, fmt.Sprintf(`"id":%d`, own))
		c.expect("POST", mint(own), "", 201, `"token":"ghs_`)
		c.expect("POST", mint(foreign), "", 404, "Not Found")
		c.expect("GET", pull, "", 401, "Bad credentials")
	}
	c.token = sign(t, other, "RS256", "43", -time.Minute, time.Minute)
	c.expect("GET", installation, "", 404, "Not Found")
	if writes := c.server.Writes(); len(writes) > 0 {
		t.Errorf("minting counts as writing: %v", writes)
	}
}

func TestTheLifeOfAnInstallationToken(t *testing.T) {
	key := newKey(t)
	synctest.Test(t, func(t *testing.T) {
		c := setUp(t)
		mint := func(owner string) string {
			id := c.server.InstallApp(githubtest.App{ID: 42, Key: &key.PublicKey}, owner)
			app := sdk.NewClient(c.server.Client()).WithAuthToken(sign(t, key, "RS256", "42", -time.Minute, time.Minute))
			token, _, err := app.Apps.CreateInstallationToken(t.Context(), id, nil)
			if err != nil || !token.GetExpiresAt().Time.Equal(time.Now().Add(time.Hour).Truncate(time.Second)) {
				t.Fatal(token, err)
			}
			return token.GetToken()
		}
		read := func(want error) {
			t.Helper()
			cfg := c.server.Config()
			cfg.Token = c.token
			forge, err := github.New(cfg)
			if err != nil {
				t.Fatal(err)
			}
			session, err := forge.Open(t.Context(), c.pr.Ref())
			if err != nil {
				t.Fatal(err)
			}
			if _, err := session.Snapshot(t.Context(), provider.Query{}); !errors.Is(err, want) {
				t.Errorf("got %v, want %v", err, want)
			}
		}

		c.server.Configure(githubtest.Settings{NewTokenLag: 5 * time.Second})
		c.token = mint("example")
		c.expect("GET", pull, "", http.StatusUnauthorized, "Bad credentials")
		read(nil)
		time.Sleep(time.Hour)
		read(provider.ErrUnauthorized)

		c.token = mint("elsewhere")
		read(provider.ErrNotFound)
		c.expect("GET", pull, "", http.StatusNotFound, "Not Found")
	})
}
