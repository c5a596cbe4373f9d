package verdict

import (
	"strings"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
)

var (
	// secretScanners report nothing but secrets.
	secretScanners = []string{
		"gitleaks", "betterleaks", "trufflehog", "detect-secrets", "ggshield", "gitguardian",
		"secretlint", "git-secrets", "noseyparker", "nosey parker", "kingfisher", "credscan",
	}

	// secretRule matches the ids of Bandit, gosec, Checkov and Sonar.
	secretRule = lazyregexp.New(`^(B10[5-7]|G101|CKV_SECRET_\d+|(\w+:)?S(2068|6418|6437))$`)

	// secretRuleName matches ids that are words, as Semgrep's and CodeQL's are.
	secretRuleName = lazyregexp.New(`(^|\.)secrets\.|no-secrets|hard[-_]?coded[-_.]?(\w+[-_])?(passw|secret|credential|token|(api)?key)`)

	// ruffSecretRule matches ids that are ordinary rules of Sonar's.
	ruffSecretRule = lazyregexp.New(`^S10[5-7]$`)

	// secretMessage matches reports that name the check only in their message, as
	// golangci-lint's do for gosec.
	secretMessage = lazyregexp.New(`(?i)^(\[?\w+\]?:? )?(possible|potential) hard-?coded (password|credential)`)

	// secretTag matches Trivy's tag, and the weaknesses of hard-coded credentials.
	secretTag = lazyregexp.New(`(?i)^secrets?$|\bcwe[-_ ]?0*(798|259|321)\b`)
)

// isSecret reports whether a report is about a credential that stands in the code.
func isSecret(tool, rule, message string) bool {
	tool, name := strings.ToLower(tool), strings.ToLower(rule)
	// Looking for a word first saves the slower patterns on nearly every report.
	return containsAny(tool, secretScanners) || secretRule.MatchString(rule) ||
		containsAny(name, []string{"secret", "coded"}) && secretRuleName.MatchString(name) ||
		strings.Contains(message, "coded") && secretMessage.MatchString(message) ||
		containsAny(tool, []string{"ruff", "flake8"}) && ruffSecretRule.MatchString(rule)
}
