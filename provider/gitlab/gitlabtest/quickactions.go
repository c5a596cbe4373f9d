package gitlabtest

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"github.com/reviewpost/reviewpost/provider"
)

// A QuickAction is a command that GitLab found in a note. The fake carries out
// approve, unapprove, close, merge and title, and only records the others.
type QuickAction struct {
	Ref provider.Ref

	// Name is in lower case and has no slash.
	Name, Argument string
}

// commandNames are the quick actions of a merge request.
var commandNames = strings.Fields(`
	approve assign assign_reviewer award cc close copy_metadata done draft estimate estimate_time label labels lock
	merge milestone react ready reassign reassign_reviewer rebase relabel remove_estimate remove_label
	remove_milestone remove_reviewer remove_time_estimate remove_time_spent reopen request_review reviewer shrug
	spend spend_time spent submit_review subscribe tableflip target_branch title todo unapprove unassign
	unassign_reviewer unlabel unlock unsubscribe`)

var (
	commandLine = regexp.MustCompile(`(?m)^/(\w+)(?: (.*)|\s*$)\n?`)
	crudeFence  = regexp.MustCompile("(?ms)^```.+?\n```$")
)

// runQuickActions returns what is stored of body. If that is nothing, it has
// answered the request.
func (r *request) runQuickActions(body, armedAt string) (stored string, ok bool) {
	body = strings.ReplaceAll(body, "\r", "")
	obeyed := paragraphLines(body)
	if r.settings.Legacy {
		obeyed = outsideCrudeFences(body)
	}

	var kept strings.Builder
	done := 0
	for _, m := range commandLine.FindAllStringSubmatchIndex(body, -1) {
		action := QuickAction{Ref: r.pr.Ref(), Name: strings.ToLower(body[m[2]:m[3]])}
		if !slices.Contains(commandNames, action.Name) || !obeyed(m[0]) {
			continue
		}
		if m[4] >= 0 {
			action.Argument = strings.TrimSpace(body[m[4]:m[5]])
		}
		r.run(action, armedAt)
		kept.WriteString(body[done:m[0]])
		done = m[1]
	}
	stored = strings.TrimRight(kept.String()+body[done:], " \t\n\v\f")
	if stored == "" {
		r.answer(http.StatusAccepted, object{"commands_changes": object{}, "summary": []string{"Commands applied"}})
	}
	return stored, stored != ""
}

// paragraphLines tells whether an offset starts a line of a top-level paragraph.
func paragraphLines(body string) func(offset int) bool {
	starts := map[int]bool{}
	for block := goldmark.DefaultParser().Parse(text.NewReader([]byte(body))).FirstChild(); block != nil; block = block.NextSibling() {
		if block.Kind() == ast.KindParagraph {
			for i := range block.Lines().Len() {
				starts[block.Lines().At(i).Start] = true
			}
		}
	}
	return func(offset int) bool { return starts[offset] }
}

func outsideCrudeFences(body string) func(offset int) bool {
	fences := crudeFence.FindAllStringIndex(body, -1)
	return func(offset int) bool {
		return !slices.ContainsFunc(fences, func(f []int) bool { return f[0] <= offset && offset < f[1] })
	}
}

func (r *request) run(action QuickAction, armedAt string) {
	r.server.mu.Lock()
	r.server.actions = append(r.server.actions, action)
	r.server.mu.Unlock()

	switch info := r.pr.Info(); {
	case action.Name == "approve" && r.canApprove():
		r.giveApproval()
	case action.Name == "unapprove" && r.hasApproved():
		r.removeApproval()
	case action.Name == "close" && info.State == provider.Open:
		r.pr.Close()
	case action.Name == "merge" && armedAt == info.Head && r.mergeStatus() == "mergeable":
		r.pr.Merge(r.strategy())
	case action.Name == "title" && action.Argument != "":
		r.pr.Describe(action.Argument, info.Description)
	}
}
