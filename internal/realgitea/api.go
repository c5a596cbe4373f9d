package realgitea

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
)

// A StatusError is an answer other than a success.
type StatusError struct {
	Request string
	Status  int
	Body    string
}

func (e *StatusError) Error() string {
	return fmt.Sprintf("%s: HTTP %d: %.500s", e.Request, e.Status, e.Body)
}

// API calls path, which is below /api/v1, as the given user. It sends in and
// fills out as JSON; either may be nil.
func (s *Server) API(ctx context.Context, as User, method, path string, in, out any) error {
	var body []byte
	if in != nil {
		var err error
		if body, err = json.Marshal(in); err != nil {
			return err
		}
	}
	req, err := http.NewRequestWithContext(ctx, method, s.URL+"/api/v1"+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	req.Header.Set("Content-Type", "application/json")
	req.SetBasicAuth(string(as), s.tokens[as])
	if strings.HasSuffix(path, "/tokens") { // a token may not make another
		req.SetBasicAuth(string(as), as.password())
	}
	reply, err := send(s.client, req)
	if err != nil || out == nil {
		return err
	}
	return json.Unmarshal(reply, out)
}

// NewToken returns a token of u with only the given scopes, such as "read:issue".
func (s *Server) NewToken(ctx context.Context, u User, scopes ...string) (string, error) {
	var token struct{ SHA1 string }
	err := s.API(ctx, u, http.MethodPost, "/users/"+string(u)+"/tokens", object{"name": s.newName("token"), "scopes": scopes}, &token)
	return token.SHA1, err
}

// An object is the body of an API request.
type object = map[string]any

func (s *Server) newName(prefix string) string { return fmt.Sprint(prefix, s.names.Add(1)) }

// submitForm signs in as a browser does and posts form to the page at path.
func (s *Server) submitForm(ctx context.Context, as User, path string, form url.Values) error {
	jar, err := cookiejar.New(nil)
	if err != nil {
		return err
	}
	browser := *s.client
	browser.Jar = jar
	post := func(path string, form url.Values) error {
		page, err := url.Parse(s.URL + path)
		if err != nil {
			return err
		}
		for _, cookie := range jar.Cookies(page) {
			if cookie.Name == "_csrf" {
				form.Set("_csrf", cookie.Value)
			}
		}
		req, err := http.NewRequestWithContext(ctx, http.MethodPost, page.String(), strings.NewReader(form.Encode()))
		if err != nil {
			return err
		}
		req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		_, err = send(&browser, req)
		return err
	}
	if err := post("/user/login", url.Values{"user_name": {string(as)}, "password": {as.password()}}); err != nil {
		return err
	}
	return post(path, form)
}

func send(client *http.Client, req *http.Request) ([]byte, error) {
	resp, err := client.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if err == nil && resp.StatusCode >= http.StatusMultipleChoices {
		err = &StatusError{Request: req.Method + " " + req.URL.Path, Status: resp.StatusCode, Body: string(body)}
	}
	return body, err
}
