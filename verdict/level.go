package verdict

import (
	"cmp"
	"fmt"
)

// linterLevels are the words that only linters use. The usual ones are in severityWords.
var linterLevels = wordTable(map[Severity]string{
	Critical: "emergency panic",
	High:     "err e errors fail failed violation",
	Medium:   "w warnings caution unknown unspecified",
	Low: "i n c r infos help advice advisory remark tip weakwarning typo negligible lowest debug ignore off " +
		"performance portability readability pedantic deprecated deprecation",
})

// rankLevel ranks the level of a finding in any linter's format, or gives "" for a word
// that is not known.
func rankLevel(level string) Severity {
	word := rankWord(level)
	return cmp.Or(severityWords[word], linterLevels[word])
}

func linterSeverity(level string) Severity { return cmp.Or(rankLevel(level), Medium) }

// noteUnknownLevels says once of each level that is not known how it was ranked.
func (d *document) noteUnknownLevels() {
	seen := map[string]bool{"": true}
	for i := range d.verdict.Findings {
		level := d.verdict.Findings[i].Labels[LabelSeverity]
		if !seen[level] && len(d.verdict.Notes) < mostListed && !blank(level) && rankLevel(level) == "" {
			d.note(fmt.Sprintf("the severity %.40q is not known, so it counts as medium", excerpt(level)))
		}
		seen[level] = true
	}
}
