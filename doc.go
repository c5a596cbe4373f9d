// Package reviewpost puts the findings of a model or a linter on a pull request:
// each on the right line, once, with nothing lost. It works with GitHub, Azure
// DevOps, Bitbucket Cloud, GitLab and Gitea.
//
// This package holds no code. A bot needs three of those below it:
//
//   - [github.com/reviewpost/reviewpost/verdict] reads what a reviewer found.
//   - [github.com/reviewpost/reviewpost/provider/connect] finds the pull request
//     from a URL or a CI job.
//   - [github.com/reviewpost/reviewpost/review] posts the one to the other.
//
// The packages anchor, suggest, dedup and encoding are the pure parts that posting
// is made of, and each is useful alone. Every forge has a fake, such as
// provider/github/githubtest, to test a bot against.
package reviewpost
