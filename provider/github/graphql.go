package github

import (
	"context"
	"errors"
	"net/http"

	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

// graphQL sends documents to one endpoint. The errors in a reply, which come
// with status 200, are found by classify.
type graphQL struct {
	conn *transport.Conn
	url  string
}

// variables holds those of every query; each sets only its own.
type variables struct {
	Owner  string   `json:"owner,omitempty"`
	Name   string   `json:"name,omitempty"`
	Number int      `json:"number,omitempty"`
	ID     string   `json:"id,omitempty"`
	Branch string   `json:"branch,omitempty"`
	Commit string   `json:"commit,omitempty"`
	Vote   []string `json:"vote,omitzero"`

	Input *newReview `json:"input,omitempty"`

	// Size is the length of the pages that the window does not set.
	Size int `json:"size,omitempty"`

	// Status and Reactions ask for fields that are otherwise left out.
	Status    bool `json:"status,omitempty"`
	Reactions bool `json:"reactions,omitempty"`

	window
}

// errTooHeavy is the cause of a failure that smaller pages may avoid.
var errTooHeavy = errors.New("the query is too heavy")

func (g graphQL) query(ctx context.Context, document string, vars variables, data any) error {
	err := g.send(transport.ReadOnly(ctx), document, vars, &struct{ Data any }{data})
	if e, ok := errors.AsType[*provider.Error](err); ok && e.Kind == provider.ErrTooLarge && e.Status == http.StatusOK {
		// What GitHub will spend on a query varies with its load.
		e.Kind, e.Err = provider.ErrUnavailable, errTooHeavy
	}
	return err
}

// send takes the variables and the reply in any form that encoding/json does.
func (g graphQL) send(ctx context.Context, document string, vars, reply any) error {
	request := struct {
		Query     string `json:"query"`
		Variables any    `json:"variables"`
	}{document, vars}
	_, err := g.conn.JSON(ctx, http.MethodPost, g.url, request, reply)
	return err
}
