package verdict

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
	"github.com/reviewpost/reviewpost/verdict/internal/console"
)

var (
	githubEscapes = strings.NewReplacer("%0D", "\r", "%0A", "\n", "%3A", ":", "%2C", ",", "%25", "%")

	// githubDataEscapes are fewer: in a message, "%3A" stands for itself.
	githubDataEscapes = strings.NewReplacer("%0D", "\r", "%0A", "\n", "%25", "%")

	// titleRule matches a title that is a rule, alone or after its tool: "ruff (E401)".
	titleRule = lazyregexp.New(`^(?:[\w-]+ (?:[(\[](\S+)[)\]]|([a-z]+(?:-[a-z]+)+))|(\S+))$`)

	// lineAndColumn is how yamllint starts its messages, and textlint ends them.
	lineAndColumn = lazyregexp.New(`^\d+:\d+ | \| \d+:\d+$`)
)

func isGitHub(text string) bool {
	return hasLine(text, "::error ", "::error::", "::warning ", "::warning::", "::notice ", "::notice::")
}

func readGitHub(d *document) { d.readCommands("::", parseGitHubCommand) }

func parseGitHubCommand(command string) (console.Diagnostic, bool) {
	head, data, closed := strings.Cut(command, "::")
	level, list, _ := strings.Cut(head, " ")
	level = strings.ToLower(level)
	given := properties(list, ",", githubEscapes)
	// Some tools put their own level where GitHub has only three.
	if !closed || given["file"] == "" && !slices.Contains([]string{"error", "warning", "notice"}, level) {
		return console.Diagnostic{}, closed && commandName.MatchString(level)
	}
	line, lineOK := lineNumber(given["line"])
	endLine, endOK := lineNumber(given["endline"])
	if given["endcolumn"] == "1" {
		endLine--
	}

	// A message that repeats its place would change whenever lines shift.
	first, more, _ := strings.Cut(githubDataEscapes.Replace(data), "\n")
	r, repeats := console.ParseLine(first)
	at := console.Place{Path: given["file"], Line: line, EndLine: endLine}
	if repeats && at.Path == "" { // A wrapper has passed on a tool's line.
		at = r.Place
	} else if !repeats || r.Line != line {
		r = console.ParseMessage(lineAndColumn.ReplaceAllString(first, ""))
	}
	r.Place, r.Level = at, level
	if more != "" {
		r.Details = []string{more}
	}
	if m := titleRule.FindStringSubmatch(given["title"]); m != nil {
		r.Rule = cmp.Or(m[1], m[2], r.Rule, m[3])
	} else if title := given["title"]; title != "" && title != r.Message {
		r.Message = title + "\n" + r.Message
	}
	return r, lineOK && endOK && commandName.MatchString(level)
}
