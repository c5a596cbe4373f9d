package preset

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
	"github.com/reviewpost/reviewpost/provider"
)

const maxLinked = 5

var (
	// pullAddress splits a pull request's address into its repository, the forge's
	// word for a pull request, and the number.
	pullAddress = lazyregexp.New(`https?://[^\s<>()\[\]]+?/(pulls?|pull-requests|pullrequest|-/merge_requests)/(\d+)\b`)

	// A keyword covers the rest of its line, and a list that follows.
	linkSection = lazyregexp.New(`(?im)\b(?:depends[ -]on\b|stack\**:|co-changes\**:).*(?:\s*\n[ \t]*(?:[-*+]|\d+\.) .*)*`)
	shortLink   = lazyregexp.New(`(?:^|[\s(\[,:])(?:([\w.-]+(?:/[\w.-]+)*)/([\w.-]+))?([#!])(\d+)\b`)
)

// LinkedPRs returns at most five pull requests that are coupled with pr, whose
// name is self: first the addresses in bundle, then what its description names by
// address or after "Depends on", "Stack:" or "Co-changes:". Addresses on any other
// host are left out, so that the same provider can open each result.
func LinkedPRs(self provider.Ref, pr provider.PullRequest, bundle ...string) []provider.Ref {
	repository, word, _ := splitAddress(pr.URL)
	site := strings.TrimSuffix(strings.ToLower(repository), strings.ToLower(self.Owner+"/"+self.Repo))
	sigil := "#"
	if word == "pullrequest" || word == "-/merge_requests" {
		// There, "#12" is a work item or an issue.
		sigil = "!"
	}

	var linked []provider.Ref
	add := func(owner, repo, number string) {
		n, err := strconv.Atoi(number)
		ref := provider.Ref{Owner: owner, Repo: repo, Number: n}
		same := func(other provider.Ref) bool { return strings.EqualFold(ref.String(), other.String()) }
		if len(linked) < maxLinked && err == nil && ref.Validate() == nil && !same(self) && !slices.ContainsFunc(linked, same) {
			linked = append(linked, ref)
		}
	}
	addAddresses := func(text string) {
		for _, address := range pullAddress.FindAllString(text, -1) {
			repository, _, number := splitAddress(address)
			slash := strings.LastIndexByte(repository, '/')
			if strings.HasSuffix(site, "/") && slash > len(site) && strings.EqualFold(repository[:len(site)], site) {
				add(repository[len(site):slash], repository[slash+1:], number)
			}
		}
	}

	addAddresses(strings.Join(bundle, "\n"))
	for _, section := range linkSection.FindAllString(pr.Description, -1) {
		for _, m := range shortLink.FindAllStringSubmatch(section, -1) {
			if m[3] == sigil {
				add(cmp.Or(m[1], self.Owner), cmp.Or(m[2], self.Repo), m[4])
			}
		}
		addAddresses(section)
	}
	addAddresses(pr.Description)
	return linked
}

// splitAddress returns empty strings for what is no pull request's address.
func splitAddress(address string) (repository, word, number string) {
	m := pullAddress.FindStringSubmatch(address)
	if m == nil {
		return "", "", ""
	}
	repository, _ = url.PathUnescape(strings.TrimSuffix(m[0], "/"+m[1]+"/"+m[2]))
	return strings.Replace(repository, "/_git/", "/", 1), m[1], m[2]
}
