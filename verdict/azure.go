package verdict

import (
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
		return console.Diagnostic{}, closed && name != "[error" && commandName.MatchString(name)
	}
	given := properties(list, ";", azureEscapes)
	line, ok := lineNumber(given["linenumber"])
	return console.Diagnostic{
		Place:   console.Place{Path: given["sourcepath"], Line: line},
		Level:   strings.ToLower(given["type"]),
		Rule:    given["code"],
		Message: azureEscapes.Replace(message),
	}, closed && ok && given["type"] != ""
}
