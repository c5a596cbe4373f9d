package transport

import (
	"encoding/base64"
	"errors"
	"net/url"
	"slices"
	"strings"
)

const (
	mask           = "[redacted]"
	shortestSecret = 8
)

// A secret lists the ways in which a token may be spelled.
type secret []string

func newSecret(token string) secret {
	if len(token) < shortestSecret {
		return nil
	}
	s := secret{token, url.QueryEscape(token), url.PathEscape(token)}
	// Inside base64, as after "user:", the token can start at any of three
	// offsets. Keep the characters that depend on the token alone.
	for _, enc := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
		for offset := range 3 {
			text := enc.EncodeToString(append(make([]byte, offset), token...))
			s = append(s, text[(offset*8+5)/6:(offset+len(token))*8/6])
		}
	}
	slices.Sort(s)
	return slices.Compact(s)
}

func (s secret) redact(text string) string {
	for _, spelling := range s {
		text = strings.ReplaceAll(text, spelling, mask)
	}
	return text
}

// redactError returns err, or only its masked text if it spells the token.
func (s secret) redactError(err error) error {
	if err == nil {
		return nil
	}
	if text := s.redact(err.Error()); text != err.Error() {
		return errors.New(text)
	}
	return err
}
