package azuredevops

import (
	"context"
	"io"
	"net/http"

	sdk "github.com/microsoft/azure-devops-go-api/azuredevops/v7"

	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

// newSDKClient builds the client by hand because git.NewClient takes no
// http.Client, and would move to whichever host ResourceAreas names.
func newSDKClient(baseURL string, conn *transport.Conn) sdk.Client {
	client := &http.Client{Transport: &sharedDiscovery{next: conn.HTTPClient().Transport}}
	connection := &sdk.Connection{SuppressFedAuthRedirect: true, UserAgent: "reviewpost"}
	return *sdk.NewClientWithOptions(connection, baseURL, sdk.WithHTTPClient(client))
}

// call runs one method of the SDK. Its failure is a [*provider.Error].
func call[Args, Reply any](ctx context.Context, s *session, method func(context.Context, Args) (Reply, error), args Args) (reply Reply, err error) {
	err = s.do(ctx, func(ctx context.Context) (err error) {
		reply, err = method(ctx, args)
		return err
	})
	return reply, err
}

func (s *session) do(ctx context.Context, use func(context.Context) error) error {
	return s.conn.Call(ctx, func(ctx context.Context) error { return explainMissingRoute(use(ctx)) })
}

// list is call for a collection. The SDK reads any JSON object as an empty one,
// and a list of threads taken for empty would have them all posted again.
func list[Args, Item any](ctx context.Context, s *session, method func(context.Context, Args) (*[]Item, error), args Args) ([]Item, error) {
	items, err := call(ctx, s, method, args)
	if err != nil {
		return nil, err
	}
	if value(items) == nil {
		return nil, fail(provider.ErrUnavailable, "the reply holds no list")
	}
	return *items, nil
}

// download is call for bytes.
func download[Args any](ctx context.Context, s *session, method func(context.Context, Args) (io.ReadCloser, error), args Args) (data []byte, err error) {
	err = s.do(ctx, func(ctx context.Context) error {
		body, err := method(ctx, args)
		if err != nil {
			return err
		}
		defer body.Close()
		data, err = io.ReadAll(body)
		return err
	})
	return data, err
}

// value reads an optional field, as every field of the SDK is.
func value[T any](field *T) (v T) {
	if field != nil {
		return *field
	}
	return v
}
