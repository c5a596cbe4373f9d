package verdict

import (
	"cmp"
	"strings"

	"github.com/reviewpost/reviewpost/verdict/internal/console"
)

var azureEscapes = strings.NewReplacer("%0D", "\r", "%0A", "\n", "%3B", ";", "%5D", "]", "%AZP25", "%")

func isAzure(text string) bool { return hasLine(text, "##vso[task.logissue", "##vso[task.issue") }

func readAzure(d *document) { d.readCommands("##", parseAzureCommand) }

func parseAzureCommand(command string) (console.Diagnostic, bool) {
	head, message, closed := strings.Cut(command, "]")
	name, list, _ := strings.Cut(head, " ")
	if name != "vso[task.logissue" && name != "vso[task.issue" {
		// These say something of the outcome, so they are left to be read as text.
		tells := name == "[error" || name == "[warning" || name == "vso[task.complete" && !strings.Contains(list+";", "=Succeeded;")
		return console.Diagnostic{}, closed && !tells && commandName.MatchString(name)
	}
	given := properties(list, ";", azureEscapes)
	line, ok := lineNumber(given["linenumber"])
	r := console.Diagnostic{
		Place:   console.Place{Path: given["sourcepath"], Line: line},
		Level:   strings.ToLower(given["type"]),
		Rule:    given["code"],
		Message: azureEscapes.Replace(message),
	}
	if inner, ok := console.ParseLine(r.Message); ok && r.Path == "" { // A wrapper has passed on a tool's line.
		r.Place, r.Rule, r.Message = inner.Place, cmp.Or(r.Rule, inner.Rule), inner.Message
	}
	return r, closed && ok && given["type"] != ""
}
