package connect

import (
	"slices"
	"strings"
)

const (
	azureHost         = "dev.azure.com"
	legacyAzureDomain = ".visualstudio.com"

	// azureMarker comes before a repository's name.
	azureMarker = "_git"
)

// locateOnAzure reads COLLECTION/PROJECT/_git/REPO. The project is left out when
// it has the repository's name, and may be followed by a team.
func (at site) locateOnAzure() (Location, bool) {
	if at.hosted != "" && at.sshPort != "" && len(at.path) == 4 && at.path[0] == "v3" {
		at.host, at.path = azureHost, []string{at.path[1], at.path[2], azureMarker, at.path[3]}
	}
	// Clone addresses can ask for all refs or for fewer.
	path := slices.DeleteFunc(slices.Clone(at.path), func(s string) bool { return s == "_full" || s == "_optimized" })
	marker := len(path) - 2
	if marker < 0 || path[marker] != azureMarker {
		return Location{}, false
	}
	before, repo := path[:marker], path[marker+1]

	var base, rest []string
	switch root := at.collectionLength(before); {
	case strings.HasSuffix(at.host, legacyAzureDomain):
		if rest = before; len(rest) > 0 && strings.EqualFold(rest[0], "DefaultCollection") {
			rest = rest[1:]
		}
	case root <= len(before):
		base, rest = before[:root], before[root:]
	default:
		return Location{}, false
	}
	project := repo
	if len(rest) > 0 {
		project = rest[0]
	}
	return newLocation(AzureDevOps, at.url(base), project, repo)
}

// collectionLength counts the segments up to the end of the organisation or
// collection, among those before the marker.
func (at site) collectionLength(before []string) int {
	switch {
	case at.hosted != "":
		return 1
	case at.root > 0:
		return at.root
	case len(before) > 1 && strings.EqualFold(before[0], "tfs"):
		return 2
	}
	return max(len(before)-1, 1)
}

// modernAzureURL respells an organisation's older address, and leaves any other.
func modernAzureURL(baseURL string) string {
	if organisation, isLegacy := strings.CutSuffix(baseURL, legacyAzureDomain); isLegacy {
		return strings.Replace(organisation, "://", "://"+azureHost+"/", 1)
	}
	return baseURL
}
