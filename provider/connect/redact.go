package connect

import "github.com/reviewpost/reviewpost/internal/secret"

const (
	// shortestToken is the length under which a variable holds no real token.
	shortestToken = 8

	// tokenPart is the length from which a part of a token is masked, as where an
	// error quotes only the start of a value.
	tokenPart = 12
)

// Redactor returns a function that masks secrets in text that a program is about
// to print: the value of every variable that a token can come from, for any forge
// and whether or not it is used, and keys of well-known shapes.
func Redactor(getenv func(string) string) func(text string) string {
	env := readEnvironment(getenv)
	tokens := map[string]bool{env.getenv(tokenVariable): true}
	for kind := range forges {
		for _, v := range env.usualVariables(server{kind: kind}) {
			tokens[env.getenv(v.name)] = true
		}
	}
	var values []string
	for token := range tokens {
		if len(token) >= shortestToken {
			values = append(values, token)
		}
		for end := tokenPart; end <= len(token); end++ {
			values = append(values, token[end-tokenPart:end])
		}
	}
	return secret.NewMasker(values...).Mask
}
