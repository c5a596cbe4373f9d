// Package github reaches pull requests on github.com, on GitHub Enterprise
// Server and on GitHub Enterprise Cloud with data residency.
//
//	forge, err := github.New(provider.Config{Token: token})
//
// # Address
//
// [provider.Config.BaseURL] may be the web address or an API's:
//
//	github.com          "", https://github.com or https://api.github.com
//	data residency      https://SUB.ghe.com or https://api.SUB.ghe.com
//	Enterprise Server   https://HOST or https://HOST/api/v3
//
// # Tokens
//
// Personal, App installation and Actions tokens all work. Posting takes
// "pull-requests: write" and "contents: read". Merging takes "contents: write",
// and so does resolving a thread with an App or Actions token. After ten writes
// in a burst, a token makes one a second, as GitHub asks.
//
// [provider.Config.Account], the account's number, is read only if GitHub
// refuses to say whose the token is.
//
// # Ids
//
// Accounts, comments and reviews go by the numbers that GitHub's REST API and
// webhooks use. A thread has the id of its first comment. A bot is always
// named with its "[bot]" suffix.
package github
