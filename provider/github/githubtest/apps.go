package githubtest

import (
	"cmp"
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

const (
	tokenLifetime  = time.Hour
	maxJWTLifetime = 10 * time.Minute
)

// An App is a GitHub App.
type App struct {
	// ID is the issuer of the App's JSON web tokens, and Key verifies them.
	ID  int64
	Key *rsa.PublicKey

	// Grant is what its installation tokens get. The account defaults to [fakeforge.Bot].
	Grant fakeforge.Grant
}

type installation struct {
	App
	id    int64
	owner string
}

// A mintedToken is an installation's.
type mintedToken struct {
	owner   string
	created time.Time
}

// InstallApp installs app on every repository of owner, and returns the id of the
// installation. With a JSON web token signed with RS256, the App can then call
//
//	GET  /repos/{owner}/{repo}/installation
//	POST /app/installations/{id}/access_tokens
//
// A token lasts an hour, and sees no other owner's repositories. It cannot be
// narrowed further, and minting one is not among the server's writes.
func (s *Server) InstallApp(app App, owner string) (installationID int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	app.Grant.Account = cmp.Or(app.Grant.Account, fakeforge.Bot)
	in := installation{app, int64(7001 + len(s.installations)), owner}
	s.installations = append(s.installations, in)
	return in.id
}

func bearer(h http.Header) string {
	_, token, _ := strings.Cut(h.Get("Authorization"), " ")
	return token
}

// admit applies the limits of an installation token, if the caller has one.
func (x *exchange) admit() {
	x.server.mu.Lock()
	defer x.server.mu.Unlock()
	if token, ok := x.server.minted[bearer(x.Header)]; ok {
		age := time.Since(token.created)
		x.Authorized, x.onlyOwner = age >= x.NewTokenLag && age < tokenLifetime, token.owner
	}
}

// sees reports whether repo exists for the caller.
func (x *exchange) sees(repo *fakeforge.Repo) bool {
	return repo != nil && (x.onlyOwner == "" || x.server.owns(x.onlyOwner, repo))
}

func (s *Server) owns(owner string, repo *fakeforge.Repo) bool {
	now, _, _ := strings.Cut(s.fullName(repo), "/")
	return strings.EqualFold(now, owner)
}

// asApp passes h the installations of the App that signed the request's token.
func asApp(h func(*exchange, []installation) (int, any)) handler {
	return func(x *exchange) (int, any) {
		x.server.mu.Lock()
		all := slices.Clone(x.server.installations)
		x.server.mu.Unlock()
		own, err := verifyJWT(bearer(x.Header), all, time.Now())
		if err != nil {
			return refusal(http.StatusUnauthorized, err.Error())
		}
		return h(x, own)
	}
}

// verifyJWT returns those of the installations whose App signed token.
//
//nolint:staticcheck // The errors are sentences, as GitHub's are.
func verifyJWT(token string, all []installation, now time.Time) ([]installation, error) {
	var header struct{ Alg string }
	var claims struct {
		Iss      json.Number // takes a number and a string of digits alike
		Iat, Exp int64
	}
	undecodable := errors.New("A JSON web token could not be decoded")
	parts := strings.Split(token, ".")
	if len(parts) != 3 || !decodeSegment(parts[0], &header) || !decodeSegment(parts[1], &claims) || header.Alg != "RS256" {
		return nil, undecodable
	}
	signature, err := base64.RawURLEncoding.DecodeString(parts[2])
	digest := sha256.Sum256([]byte(parts[0] + "." + parts[1]))
	own := slices.DeleteFunc(all, func(in installation) bool {
		return strconv.FormatInt(in.ID, 10) != claims.Iss.String() || rsa.VerifyPKCS1v15(in.Key, crypto.SHA256, digest[:], signature) != nil
	})
	switch {
	case err != nil || len(own) == 0:
		return nil, undecodable
	case claims.Iat <= 0 || claims.Iat > now.Unix():
		return nil, errors.New("'Issued at' claim ('iat') must be an Integer representing the time that the assertion was issued")
	case claims.Exp <= now.Unix():
		return nil, errors.New("'Expiration time' claim ('exp') must be a numeric value representing the future time at which the assertion expires")
	case claims.Exp > now.Add(maxJWTLifetime).Unix():
		return nil, errors.New("'Expiration time' claim ('exp') is too far in the future")
	}
	return own, nil
}

func decodeSegment[T any](segment string, into *T) bool {
	text, err := base64.RawURLEncoding.DecodeString(segment)
	return err == nil && json.Unmarshal(text, into) == nil
}

func findInstallation(x *exchange, own []installation) (int, any) {
	repo, _ := x.server.findRepo(x.r.PathValue("owner"), x.r.PathValue("repo"))
	for _, in := range own {
		if repo != nil && x.server.owns(in.owner, repo) {
			account := x.userJSON(fakeforge.Account{ID: repo.ID, Login: in.owner})
			return http.StatusOK, fields{"id": in.id, "app_id": in.ID, "account": account, "repository_selection": "all"}
		}
	}
	return notFound()
}

func mintToken(x *exchange, own []installation) (int, any) {
	i := slices.IndexFunc(own, func(in installation) bool { return in.id == x.pathID("id") })
	if i < 0 {
		return notFound()
	}
	token, now := "ghs_"+rand.Text(), time.Now()
	x.server.AddToken(token, own[i].Grant)
	x.server.mu.Lock()
	defer x.server.mu.Unlock()
	x.server.minted[token] = mintedToken{own[i].owner, now}
	return http.StatusCreated, fields{"token": token, "expires_at": now.Add(tokenLifetime).UTC().Truncate(time.Second), "repository_selection": "all"}
}
