package gitlab

import (
	"context"
	"errors"
	"net/url"
	"regexp"
	"strconv"

	"github.com/reviewpost/reviewpost/provider"
)

type user struct {
	ID       int64  `json:"id"`
	Username string `json:"username"`
	Bot      bool   `json:"bot"` // sent only for the token's own user
}

// botName matches the users that GitLab makes for access tokens and service accounts.
var botName = regexp.MustCompile(`^((project|group)_\d+_bot|service_account_)`)

func (u user) account() provider.Account {
	if u.ID == 0 {
		return provider.Account{}
	}
	return provider.Account{ID: strconv.FormatInt(u.ID, 10), Name: u.Username, Bot: u.Bot || botName.MatchString(u.Username)}
}

// readSelf asks for the token's account. A token that may not ask falls back on
// Config.Account, which is an id or a user name.
func (s *session) readSelf(ctx context.Context) (provider.Account, error) {
	var me user
	if err := s.get(ctx, apiRoot+"/user", &me); !errors.Is(err, provider.ErrForbidden) {
		return me.account(), err
	}
	if _, err := strconv.Atoi(s.account); err == nil || s.account == "" {
		return provider.Account{ID: s.account}, nil
	}
	var named []user
	if err := s.get(ctx, apiRoot+"/users?username="+url.QueryEscape(s.account), &named); err != nil {
		return provider.Account{}, err
	}
	if len(named) != 1 {
		return provider.Account{}, failure(provider.ErrInvalid, "no user is named "+strconv.Quote(s.account))
	}
	return named[0].account(), nil
}
