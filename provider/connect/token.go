package connect

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/provider"
)

const (
	tokenVariable    = "REVIEWPOST_TOKEN"
	usernameVariable = "REVIEWPOST_USERNAME"
	accountVariable  = "REVIEWPOST_ACCOUNT"
)

// usernameVariables holds, for a token's variable, that of the name it goes with.
var usernameVariables = map[string]string{tokenVariable: usernameVariable, "BITBUCKET_PASSWORD": "BITBUCKET_USER"}

// authorize fills in cfg's token, unless it has one.
func (e environment) authorize(cfg *provider.Config, loc Location) error {
	if strings.TrimSpace(cfg.Token) != "" {
		return nil
	}
	to, err := newServer(loc.Kind, loc.BaseURL)
	if err != nil {
		return err
	}
	allowed, refused := []string{tokenVariable}, []string{}
	for _, v := range e.usualVariables(to) {
		if v.belongs {
			allowed = append(allowed, v.name)
		} else if e.getenv(v.name) != "" {
			refused = append(refused, v.name)
		}
	}
	for _, name := range allowed {
		if cfg.Token = e.getenv(name); cfg.Token == "" {
			continue
		}
		if user, ok := usernameVariables[name]; ok && loc.Kind == Bitbucket {
			cfg.Username = cmp.Or(cfg.Username, e.getenv(user))
		}
		return nil
	}

	advice := "set " + strings.Join(allowed, " or ")
	if len(refused) > 0 {
		advice += "; " + strings.Join(refused, " and ") + " may be meant for another host, and will not be sent to this one"
	}
	if e.job.tokenAdvice != "" && e.job.server.covers(to) {
		advice += "; " + e.job.tokenAdvice
	}
	return fail(ErrNoToken, "no token for %s: %s", to.host, advice)
}

// A variable is a usual place for a token, and whether that belongs to a server.
type variable struct {
	name    string
	belongs bool
}

func (e environment) usualVariables(to server) []variable {
	hosted := to.hosted == to.kind
	named := slices.ContainsFunc(e.servers, func(s server) bool { return s.covers(to) })
	// A variable that serves both hosted and self-managed installs belongs to the
	// one that is named, if any is.
	own := named || hosted && !slices.ContainsFunc(e.servers, func(s server) bool { return s.kind == to.kind })
	workflows := e.job.inWorkflow && e.job.server.covers(to)

	switch to.kind {
	case GitHub:
		return []variable{
			{"GH_ENTERPRISE_TOKEN", named && !hosted},
			{"GITHUB_ENTERPRISE_TOKEN", named && !hosted},
			{"GH_TOKEN", named || hosted},
			{"GITHUB_TOKEN", workflows || !e.job.inWorkflow && (named || hosted)},
		}
	case AzureDevOps:
		return []variable{{"SYSTEM_ACCESSTOKEN", own}, {"AZURE_DEVOPS_EXT_PAT", own}}
	case Bitbucket:
		return []variable{{"BITBUCKET_ACCESS_TOKEN", own}, {"BITBUCKET_PASSWORD", own}}
	case GitLab:
		return []variable{{"GITLAB_TOKEN", own}}
	}
	return []variable{{"GITEA_TOKEN", own}, {"GITHUB_TOKEN", workflows}}
}

// covers reports whether a token of s is safe with another server.
func (s server) covers(other server) bool {
	switch {
	case s.kind != other.kind:
		return false
	case s.hosted == AzureDevOps:
		// One service has both domains, and a token can span organisations.
		return other.hosted == AzureDevOps
	}
	return s.holds(other.address) && (s.scheme == "http" || other.scheme == "https")
}
