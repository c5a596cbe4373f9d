package verdict

import "github.com/reviewpost/reviewpost/verdict/internal/console"

// isLines looks for a diagnostic, or for nothing but a tool's word that all is well.
func isLines(text string) bool {
	found, account := console.Survey(text)
	return found || account.IsClean()
}

func readLines(d *document) {
	d.settle(console.Scan(plainText(d.text), func(r console.Diagnostic) bool { return d.addFromText(findingOf(r)) }))
}
