package github

import (
	"context"
	"net/http"

	"github.com/reviewpost/reviewpost/internal/transport"
)

// graphQL sends documents to one endpoint. The errors in a reply, which come
// with status 200, are found by classify.
type graphQL struct {
	conn *transport.Conn
	url  string
}

// variables holds those of every document; each sets only its own.
type variables struct {
	Owner  string   `json:"owner,omitempty"`
	Name   string   `json:"name,omitempty"`
	Number int      `json:"number,omitempty"`
	ID     string   `json:"id,omitempty"`
	Branch string   `json:"branch,omitempty"`
	Commit string   `json:"commit,omitempty"`
	Vote   []string `json:"vote,omitzero"`
	window
}

func (g graphQL) query(ctx context.Context, document string, vars variables, data any) error {
	return g.send(transport.ReadOnly(ctx), document, vars, data)
}

func (g graphQL) send(ctx context.Context, document string, vars variables, data any) error {
	request := struct {
		Query     string    `json:"query"`
		Variables variables `json:"variables"`
	}{document, vars}
	_, err := g.conn.JSON(ctx, http.MethodPost, g.url, request, &struct{ Data any }{data})
	return err
}
