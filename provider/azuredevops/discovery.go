package azuredevops

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"

	sdk "github.com/microsoft/azure-devops-go-api/azuredevops/v7"

	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

// The SDK builds every URL from a table of routes that it asks the server for
// with OPTIONS. It keeps the first answer for the life of the process, even an
// empty one, so a bad answer must never reach it.

const pullRequestCommitsRoute = "52823034-34a8-4576-922c-8d8b77e9e4c4"

// usedRoutes says, of each route that the provider uses, whether posting needs it.
var usedRoutes = map[string]bool{
	"00d9565f-ed9c-4a06-9a50-00e7896ccab4": true,  // connection data
	"9946fd70-0d40-406e-b686-b4744cbbcc37": true,  // pull requests
	"d43911ee-6958-46b0-a42b-8445b8a0d004": true,  // iterations
	"4216bdcf-b6b1-4d59-8b82-c34cc183fc8b": true,  // iteration changes
	"ab6e2e5d-a0b7-4153-b64a-a4efe0d49449": true,  // threads
	"965a3ec7-5ed8-455a-bdcb-835a5ea7fe7b": true,  // comments
	"4b6702c7-aa35-4b89-9c96-b9abf6d3e540": true,  // reviewers
	"7b28e929-2c99-405d-9c5c-6167a06e6816": true,  // blobs
	"5f2e2851-1389-425b-a00b-fb2adb3ef31b": false, // likes
	"fb93c0db-47ed-4a31-8c20-47552878fb44": false, // items
	"615588d5-c0c7-4b88-88f8-e625306446e8": false, // commit diffs
	"c2570c3b-5b3f-41b8-98bf-5407bfde8d58": false, // commits
	"b5f6bb4f-8d1e-4d79-8d11-4c9172c99c35": false, // statuses
	pullRequestCommitsRoute:                false,
}

// checkRoutes refuses a table that lacks a needed route, or a field that the
// SDK would dereference.
func checkRoutes(body []byte) error {
	var routes []sdk.ApiResourceLocation
	if err := new(sdk.Client).UnmarshalCollectionJson(body, &routes); err != nil {
		return err
	}
	listed := map[string]bool{}
	for _, r := range routes {
		if r.Id == nil {
			return errors.New("a route has no id")
		}
		id := r.Id.String()
		whole := r.Area != nil && r.ResourceName != nil && r.RouteTemplate != nil && r.ResourceVersion != nil &&
			r.MinVersion != nil && r.MaxVersion != nil && r.ReleasedVersion != nil
		if _, used := usedRoutes[id]; used && !whole {
			return fmt.Errorf("route %s is incomplete", id)
		}
		listed[id] = true
	}
	for id, needed := range usedRoutes {
		if needed && !listed[id] {
			return errors.New("the routes for pull requests are missing")
		}
	}
	return nil
}

func explainMissingRoute(err error) error {
	if missing, ok := errors.AsType[*sdk.LocationIdNotRegisteredError](err); ok {
		return fail(provider.ErrUnsupported, "this server does not have the API %s", missing.LocationId)
	}
	return err
}

// sharedDiscovery lets a session's first calls, which overlap, share one
// OPTIONS request. The SDK would send one for each, at 200 KB a reply.
type sharedDiscovery struct {
	next   http.RoundTripper
	routes transport.Once[[]byte]
}

func (d *sharedDiscovery) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.Method != http.MethodOptions {
		return d.next.RoundTrip(req)
	}
	routes, err := d.routes.Get(req.Context(), func(context.Context) ([]byte, error) {
		resp, err := d.next.RoundTrip(req)
		if err != nil {
			return nil, err
		}
		defer resp.Body.Close()
		return io.ReadAll(resp.Body)
	})
	if err != nil {
		return nil, err
	}
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(bytes.NewReader(routes)), Request: req}, nil
}
