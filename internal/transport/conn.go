package transport

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/reviewpost/reviewpost/provider"
)

// A Conn sends the requests of one session with one credential. It is safe for
// concurrent use and needs no closing.
//
// The target of a call is a path below the base URL, as [Path] makes it, with
// any query after it. It may also be a whole URL on the base URL's origin.
type Conn struct {
	client     *Client
	token      string
	secret     secret
	credential credential

	// newUntil is when a 401 can no longer mean that the token is too new.
	newUntil time.Time
}

// JSON sends in as the body, unless it is nil, and decodes the reply into out,
// unless that is nil.
func (c *Conn) JSON(ctx context.Context, method, target string, in, out any) (*Response, error) {
	header := http.Header{"Accept": {"application/json"}}
	var body bytes.Buffer
	if in != nil {
		enc := json.NewEncoder(&body)
		enc.SetEscapeHTML(false)
		if err := enc.Encode(in); err != nil {
			return nil, c.client.invalid(err.Error())
		}
		header.Set("Content-Type", "application/json")
	}
	if c.client.forge.ASCIIJSON {
		return c.send(ctx, method, target, header, escapeNonASCII(body.String()), out)
	}
	return c.send(ctx, method, target, header, body.Bytes(), out)
}

// escapeNonASCII needs no parser, as JSON has such characters only inside strings.
func escapeNonASCII(text string) []byte {
	escaped := make([]byte, 0, len(text))
	for _, unit := range utf16.Encode([]rune(text)) {
		if unit < utf8.RuneSelf {
			escaped = append(escaped, byte(unit))
		} else {
			escaped = fmt.Appendf(escaped, `\u%04x`, unit)
		}
	}
	return escaped
}

// Bytes gets target as it is, asking for the given media type.
func (c *Conn) Bytes(ctx context.Context, target, accept string) (*Response, error) {
	return c.send(ctx, http.MethodGet, target, http.Header{"Accept": {accept}}, nil, nil)
}

func (c *Conn) send(ctx context.Context, method, target string, header http.Header, body []byte, out any) (*Response, error) {
	if strings.HasPrefix(target, "/") {
		target = c.client.BaseURL() + target
	}
	req, err := http.NewRequestWithContext(ctx, method, target, http.NoBody)
	if err != nil {
		return nil, c.client.invalid(c.Redact(err.Error()))
	}
	req.Header = header
	resp, failure := c.newCall(req, out).run(body)
	if failure != nil {
		return nil, failure
	}
	return resp, nil
}

// Redact returns text with the credential masked: as it is, escaped for a URL
// and inside base64. A token of under eight bytes is no real one, and is left
// alone so that ordinary words survive.
func (c *Conn) Redact(text string) string { return c.secret.redact(text) }

// scrub makes e fit to leave the package.
func (c *Conn) scrub(e *provider.Error) *provider.Error {
	const maxMessage = 2000
	e.Op, e.Message, e.Permission, e.Path = c.Redact(e.Op), c.Redact(e.Message), c.Redact(e.Permission), c.Redact(e.Path)
	if len(e.Message) > maxMessage {
		e.Message = strings.ToValidUTF8(e.Message[:maxMessage], "") + "..."
	}
	e.Err = c.secret.redactError(e.Err)
	return e
}
