// Package contract holds a provider and its fake to the vendor's description of
// the API. Its tests do so for each forge, and run the verdict's JSON schemas
// through a validator. It is a module of its own so that the validators stay out
// of users' go.sum.
//
//	check := contract.New(t, contract.Spec{
//		File:        corpus.Path(t, "specs/gitlab/openapi.json"),
//		Undescribed: []string{`^GET .*/user$`},
//		Flaws: []contract.Flaw{{
//			Match:  `^GET \S+/diffs: reply 200: .*must be an object`,
//			Reason: "the list is typed as one of its items",
//		}},
//	}, server.Client().Transport)
//	// Use the provider with &http.Client{Transport: check}, then:
//	check.Require("GET /diffs", "POST /approve")
//
// Each violation is one line, which opens with the method and the path as the
// description spells it:
//
//	POST /repos/{owner}/{repo}/pulls/{pull_number}/reviews: request: /event: value is not one of ...
//	GET /user: reply 200: /id: value must be an integer
package contract
