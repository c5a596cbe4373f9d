package review

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/verdict"
)

const maxBotName = 200

// botName keeps two linters, or one linter in two folders, from overwriting each
// other. An absolute root differs from machine to machine, so it is left out.
func botName(cfg *config, tool string) string {
	if cfg.bot != "" {
		return cfg.bot
	}
	name := cmp.Or(tool, "reviewpost")
	if folder := cfg.roots.Home(); folder != "" {
		name += " (" + folder + ")"
	}
	if len(name) > maxBotName {
		return source.Fingerprint(name)
	}
	return name
}

// formerName returns the name that the first release gave to a bot whose folder is
// only known from its working directory.
func formerName(cfg *config, tool string) ledger.Former {
	if cfg.bot != "" || cfg.roots.Folder != "" || cfg.roots.Work.Folder == "" {
		return ledger.Former{}
	}
	return ledger.Former{Bot: botName(&config{}, tool), Folder: cfg.roots.Work.Folder, Holds: cfg.roots.Work.Holds}
}

// namesNoTool reports whether v is a linter's clean run that cannot say whose it is,
// as SARIF without runs and an empty rdjsonl file cannot.
func namesNoTool(cfg *config, v *verdict.Verdict) bool {
	return cfg.bot == "" && v.Tool == "" && len(v.Findings) == 0 && (v.Format == verdict.SARIF || v.Format == verdict.RDJSON)
}

// possibleAuthors returns the bots that such a verdict could be from: those that go
// by a tool in the same folder, and have posted from the same format.
func possibleAuthors(cfg *config, v *verdict.Verdict, all ledger.Bodies) []string {
	var names []string
	for name, bodies := range all.ByBot() {
		tool, _, _ := strings.Cut(name, " (")
		if botName(cfg, tool) == name && slices.ContainsFunc(bodies, func(b *ledger.Body) bool { return b.Format == v.Format }) {
			names = append(names, name)
		}
	}
	return names
}
