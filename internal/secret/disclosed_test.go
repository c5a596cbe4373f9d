package secret

import (
	"slices"
	"strings"
	"testing"
)

func TestDisclosedValues(t *testing.T) {
	value := "pw-" + random(hex, 12)
	for _, c := range []struct{ name, message, code string }{
		{"Bandit", "Possible hardcoded password: '§'", "DB_PASSWORD = '§'\n"},
		{"Bandit, without code", "Possible hardcoded password: '§'", ""},
		{"CodeQL", `The hard-coded value "§" is used as [password](1).`, ""},
		{"Gitleaks", "generic-api-key has detected secret for file cfg.py at commit " + random(hex, 40) + ".", "§"},
		{"Gitleaks as text", "Finding: KEY=§\nSecret:      §\nRuleID:      generic-api-key\nEntropy:     4.45", ""},
		{"TruffleHog", "Found unverified result\nDetector Type: Generic\nRaw result: §\nFile: a1.txt", ""},
		{"Secretlint", "found AWS Secret Access Key: §", ""},
		{"eslint-plugin-no-secrets", `Found a string with entropy 4.29 : "§"`, ""},
		{"Semgrep", "A hard-coded credential § was passed to connect.", `connect(host, "root", "§")`},
		{"beside a host", "Hard-coded credential § for db1.example.com", `connect("db1.example.com", "§")`},
		{"unquoted assignment", "Secret in .env, which holds §.", "export DB_PASS2=§"},
		{"dictionary", `"db_pass" is given the secret "§"`, `{"db_pass": "§"}`},
		{"default of a variable", "DATABASE_ADMIN_PASSWORD falls back to §", `os.getenv("DATABASE_ADMIN_PASSWORD", "§")`},
		{"model", "The password `§` is committed in `s3Key`.", ""},
		{"model quoting code", "Hard-coded: `API_TOKEN = \"§\"`.", ""},
	} {
		got := Disclosed(strings.ReplaceAll(c.message, "§", value), strings.ReplaceAll(c.code, "§", value))
		if !slices.Equal(got, []string{value}) {
			t.Errorf("%s: got %q", c.name, got)
		}
	}
}

func TestAwkwardPasswordsAreMaskedOnlyAsValues(t *testing.T) {
	for _, password := range []string{"hunter2", "password", "pass", "12", "it's a 'long' one", `a\b`, "</details>", "пароль"} {
		const before, after = "<details>Possible hardcoded password: '", "'\n</details> passes 12 tests"
		text := before + password + after
		if got := NewMasker(Disclosed(text, "")...).Mask(text); got != before+Redacted+after {
			t.Errorf("%q: got %q", password, got)
		}
	}
}

func TestSecretsWithoutDigits(t *testing.T) {
	for message, want := range map[string]string{
		"Possible hardcoded password: 'one\ntwo'": "Possible hardcoded password: '§\n§'",
		"The password 'swordfish' is hard-coded.": "The password '§' is hard-coded.",
		"Secret: " + strings.Repeat("aB", 12):     "Secret: §",
		"Raw result: " + strings.Repeat("ab", 12): "Raw result: §",
	} {
		if got := NewMasker(Disclosed(message, "")...).Mask(message); got != strings.ReplaceAll(want, "§", Redacted) {
			t.Errorf("%q became %q", message, got)
		}
	}
}

func TestAValueOfTheCodeThatAMessageRepeats(t *testing.T) {
	for message, code := range map[string]string{
		"Kennwort im Klartext: Geheim123!":                       `pw = "Geheim123!"`,
		"Do not store tokens or keys in source code: Geheim123!": `t = "Geheim123!"`,
	} {
		if got := NewMasker(Disclosed(message, code)...).Mask(message); got != strings.Replace(message, "Geheim123!", Redacted, 1) {
			t.Errorf("%q became %q", message, got)
		}
	}
}

func TestNamesAndWordsAreNotDisclosed(t *testing.T) {
	for _, c := range []struct{ name, message, code string }{
		{"Ruff S105", `Possible hardcoded password assigned to: "DB_PASSWORD2"`, `DB_PASSWORD2 = "hunter2"`},
		{"Ruff S105 on a key", `Possible hardcoded password assigned to: "client_secret"`, `config["client_secret"] = "hunter2"`},
		{"Ruff S106", `Possible hardcoded password assigned to argument: "password"`, `connect(password="password")`},
		{"Ruff S107", `Possible hardcoded password assigned to function default: "token"`, ""},
		{"gosec", "G101: Potential hardcoded credentials: AWS API Key", `const key = "credentials"`},
		{"Trivy", "Artifact: a.env\nType: \nSecret GitHub Personal Access Token\nSeverity: CRITICAL\nMatch: GH2_KEY=********", ""},
		{"detect-secrets", "Secret Type: Base64 High Entropy String\nLocation: a.py:12", ""},
		{"Sonar", `"password" detected here, make sure this is not a hard-coded credential.`, `password = "x"`},
		{"rule", "Hard-coded secret: CWE-798, see the secret config2.yaml and key SHA-256", ""},
		{"model", "The password `db_password` and the token `oauth2_token` come from the secret `s3Key`.", ""},
		{"expansion", `Use password: "${DB_PASSWORD}" here.`, ""},
		{"parser", "Unexpected token: 'abc123def'", "'abc123def'"},
		{"linter that detects", `Duplicate key: "name" detected`, ""},
		{"other linter", `Duplicate key: "sha256sum1"`, `"sha256sum1"`},
	} {
		if got := Disclosed(c.message, c.code); got != nil {
			t.Errorf("%s: got %q", c.name, got)
		}
	}
}
