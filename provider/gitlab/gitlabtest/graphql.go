package gitlabtest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

const (
	graphQLPath    = "/api/graphql"
	requestChanges = "mergeRequestRequestChanges"
	liftRequest    = "mergeRequestDestroyRequestedChanges"
)

// An operation is one GraphQL document. The fake does not parse it, but goes by
// the names that it holds.
type operation struct {
	Query     string `json:"query"`
	Variables struct {
		Project string `json:"project"`
		IID     string `json:"iid"`
	} `json:"variables"`
}

func (o operation) names(field string) bool {
	return slices.Contains(strings.FieldsFunc(o.Query, func(c rune) bool { return !unicode.IsLetter(c) }), field)
}

// parseOperations reads one operation, or a list that is answered with a list.
func parseOperations(body []byte) (operations []operation, batched bool, err error) {
	if bytes.HasPrefix(body, []byte("[")) {
		err = json.Unmarshal(body, &operations)
		return operations, true, err
	}
	operations = make([]operation, 1)
	return operations, false, json.Unmarshal(body, &operations[0])
}

func isWrite(r *http.Request, body []byte) bool {
	if r.URL.Path != graphQLPath {
		return r.Method != http.MethodGet && r.Method != http.MethodHead
	}
	operations, _, _ := parseOperations(body)
	return slices.ContainsFunc(operations, func(o operation) bool { return o.names("mutation") })
}

func (r *request) graphQL() {
	operations, batched, err := parseOperations(r.Body)
	switch {
	case r.settings.NoGraphQL:
		r.refuse(http.StatusNotFound, "")
	case err != nil:
		r.badParameter(err.Error())
	case batched:
		r.answer(http.StatusOK, showAll(operations, r.execute))
	default:
		r.answer(http.StatusOK, r.execute(operations[0]))
	}
}

// absentFields lists what the instance's schema lacks.
func (s Settings) absentFields() (fields []string) {
	if s.olderThan(17, 8) || !strings.HasSuffix(s.version(), "-ee") {
		fields = append(fields, "changeRequesters", liftRequest)
	}
	if s.olderThan(18, 9) {
		fields = append(fields, requestChanges)
	}
	return fields
}

func (r *request) execute(o operation) object {
	for _, field := range r.settings.absentFields() {
		if o.names(field) {
			message := fmt.Sprintf("Field '%s' doesn't exist on its type", field)
			return object{"errors": []object{{"message": message, "extensions": object{"code": "undefinedField", "fieldName": field}}}}
		}
	}
	found := r.locateByVariables(o)
	for name, mutate := range map[string]func() []string{requestChanges: r.requestChanges, liftRequest: r.liftRequest} {
		switch {
		case !o.names(name):
		case !found || r.ReadOnly || r.belowDeveloper():
			const denied = "The resource that you are attempting to access does not exist or you don't have permission to perform this action"
			return object{"data": object{name: nil}, "errors": []object{{"message": denied, "path": []string{name}}}}
		default:
			faults := append([]string{}, mutate()...)
			return object{"data": object{name: object{"errors": faults, "mergeRequest": r.showNode(o)}}}
		}
	}

	data := object{}
	if o.names("metadata") {
		data["metadata"] = object{"version": r.settings.version()}
	}
	if found {
		data["project"] = object{"mergeRequest": r.showNode(o)}
	} else if o.names("project") {
		data["project"] = nil
	}
	return object{"data": data}
}

func (r *request) locateByVariables(o operation) (found bool) {
	slash := strings.LastIndexByte(o.Variables.Project, '/')
	number, err := strconv.Atoi(o.Variables.IID)
	if slash >= 0 && err == nil {
		r.pr, found = r.PR(provider.Ref{Owner: o.Variables.Project[:slash], Repo: o.Variables.Project[slash+1:], Number: number})
	}
	return found
}

// showNode shows the fields of the merge request that o names.
func (r *request) showNode(o operation) object {
	node := object{}
	if o.names("approvedBy") {
		node["approvedBy"] = showUserNodes(r.approvers())
	}
	if o.names("changeRequesters") {
		if node["changeRequesters"] = nil; !r.settings.FreeTier {
			node["changeRequesters"] = showUserNodes(r.voters(provider.EventRequestChanges))
		}
	}
	return node
}

func showUserNodes(accounts []fakeforge.Account) object {
	return object{"nodes": showAll(accounts, func(a fakeforge.Account) object {
		return object{"id": fmt.Sprint("gid://gitlab/User/", a.ID)}
	})}
}
