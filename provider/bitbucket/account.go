package bitbucket

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/google/uuid"

	"github.com/reviewpost/reviewpost/provider"
)

type user struct {
	Type        string `json:"type"`
	UUID        string `json:"uuid"`
	Nickname    string `json:"nickname"`
	DisplayName string `json:"display_name"`
}

func (u user) account() provider.Account {
	return provider.Account{ID: accountID(u.UUID), Name: cmp.Or(u.Nickname, u.DisplayName), Bot: u.Type == "app_user"}
}

// accountID spells a UUID as Bitbucket does.
func accountID(id string) string {
	if id == "" {
		return ""
	}
	return "{" + strings.ToLower(strings.Trim(id, "{}")) + "}"
}

// readSelf does not take a refusal to mean a bad token: access tokens are not
// let in here, and a bad one fails every other request too.
func (s *session) readSelf(ctx context.Context) (provider.Account, error) {
	me, err := get[user](ctx, s.conn, "/user")
	if !errors.Is(err, provider.ErrForbidden) && !errors.Is(err, provider.ErrUnauthorized) {
		return me.account(), err
	}
	// A name would match no author, so every run would post everything again.
	stated := s.provider.account
	if stated != "" && !strings.HasPrefix(stated, "{") && uuid.Validate(stated) != nil {
		return provider.Account{}, fail(provider.ErrInvalid, "the account %q is not a UUID; give the user.uuid of a comment made with this token", s.Redact(stated))
	}
	return provider.Account{ID: accountID(stated)}, nil
}
