package azuredevopstest

import (
	"encoding/json"
	"io"
	"net/http"
	"net/url"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

// A reply is an answer that is yet to be written.
type reply func(http.ResponseWriter)

func (r reply) write(w http.ResponseWriter) { r(w) }

// success is 200 for a create too.
func success[T any](body T) reply {
	return func(w http.ResponseWriter) { fakeforge.WriteJSON(w, http.StatusOK, body) }
}

func noBody(http.ResponseWriter) {}

func collectionOf[T any](items []T) reply {
	return success(collection[T]{Count: len(items), Value: append([]T{}, items...)})
}

func raw(mediaType string, body []byte) reply {
	return func(w http.ResponseWriter) {
		w.Header().Set("Content-Type", mediaType)
		_, _ = w.Write(body)
	}
}

func refuse(status int, typeKey, message string) reply {
	return func(w http.ResponseWriter) {
		w.Header().Set("Content-Type", "application/json; charset=utf-8")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, byteOrderMark)
		_ = json.NewEncoder(w).Encode(exception{Message: message, TypeKey: typeKey, EventID: 3000})
	}
}

// refuseInHeader is how the front end refuses, before any API is reached.
func refuseInHeader(status int, message string) reply {
	return func(w http.ResponseWriter) {
		w.Header().Set("X-TFS-ServiceError", url.PathEscape(message))
		w.WriteHeader(status)
	}
}

// refuseInValue is how the web framework refuses a request that fits no handler.
func refuseInValue(status int, message string) reply {
	return func(w http.ResponseWriter) {
		fakeforge.WriteJSON(w, status, frameworkError{Count: 1, Value: struct{ Message string }{message}})
	}
}

func badArgument(message string) reply {
	return refuse(http.StatusBadRequest, "InvalidArgumentValueException", message)
}

func cannotContribute() reply {
	return refuse(http.StatusForbidden, "GitNeedsPermissionException", "TF401027: You need the Git 'PullRequestContribute' permission to perform this action.")
}

func finished() reply {
	return refuse(http.StatusBadRequest, "GitPullRequestNotEditableException", "TF401181: The pull request cannot be edited due to its state.")
}
