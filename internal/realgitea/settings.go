package realgitea

import (
	"context"
	"net/http"
)

// RequireStatus protects the target branch, so that [PullRequest.Merge] fails
// with a [StatusError] until the head has a successful status of each name.
func (p *PullRequest) RequireStatus(ctx context.Context, names ...string) error {
	return p.protect(ctx, object{"enable_status_check": true, "status_check_contexts": names})
}

func (p *PullRequest) protect(ctx context.Context, rule object) error {
	rule["rule_name"] = p.target
	return p.Server.API(ctx, Author, http.MethodPost, p.repoPath("/branch_protections"), rule, nil)
}

// AddWebhook has the repository's events, such as "pull_request", posted to url
// and signed with secret. The server delivers only to the loopback interface.
func (p *PullRequest) AddWebhook(ctx context.Context, url, secret string, events ...string) error {
	hook := object{"type": "gitea", "active": true, "events": events, "config": object{"url": url, "content_type": "json", "secret": secret}}
	return p.Server.API(ctx, Author, http.MethodPost, p.repoPath("/hooks"), hook, nil)
}
