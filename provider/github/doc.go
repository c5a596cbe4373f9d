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
//	Enterprise Server   https://HOST or https://HOST/api/v3, from version 3.14 on
//
// # Tokens
//
// Personal, App installation and Actions tokens all work. Posting takes
// "pull-requests: write" and "contents: read". Merging takes "contents: write",
// and so does resolving a thread with an App or Actions token. A status takes
// "statuses: write"; a token that may not read one is told that there is none.
//
// A token sends at most 80 writes a minute, which is GitHub's stated limit. GitHub
// may not know a new installation token for a moment, so in a session's first five
// seconds a 401 is retried if the token is one, or came from a TokenSource.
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
