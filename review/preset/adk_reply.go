package preset

import (
	"strings"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
)

// A ReplyKind is a way in which a reply settles a thread without a fix.
type ReplyKind string

// The kinds of acceptable reply.
const (
	// ReplyOffline says that the matter was agreed elsewhere, or put off.
	ReplyOffline ReplyKind = "offline"
	// ReplyJira names the ticket that tracks it.
	ReplyJira ReplyKind = "jira"
	// ReplySynced names the person with whom it was settled.
	ReplySynced ReplyKind = "synced"
)

const (
	ticket  = `\b[a-z][a-z0-9]{1,9}-\d+\b`
	promise = `(?:\bwill|['’]ll|\bgoing to)\s+`
)

func anyOf(patterns ...string) *lazyregexp.Regexp {
	return lazyregexp.New(`(?i)` + strings.Join(patterns, "|"))
}

var (
	reservation = anyOf(
		`\b(?:but|however|except|unless)\b`, `\?\s*$`,
		`(?:\bnot|\bnever|n['’]t)\s+(?:yet\s+|been\s+)*(?:offline|agreed|aligned|synced|discussed|deferred|tracked|filed|logged|out[- ]of)\b`,
	)
	quotedLine = lazyregexp.New(`(?m)^\s*>.*$`)

	acceptable = []struct {
		kind    ReplyKind
		pattern *lazyregexp.Regexp
	}{
		{ReplyOffline, anyOf(
			`\b(?:agreed|aligned|synced|discussed)\b[^.\n]{0,20}?\b(?:offline|in (?:the|a|our) (?:meeting|call)|on (?:slack|discord))\b`,
			`\b(?:offline|out[- ]of[- ]band)[- ](?:agreed|agreement|aligned|alignment|conversation)\b`,
			promise+`[^.\n]{0,40}\b(?:follow[- ]?up|separate) (?:pr|pull request)\b`,
			`\bout[- ]of[- ]scope\b`, `\bskip(?:ping)? for now\b`, `\bdeferred\b`,
			`\b(?:thanks|sounds good)\b[\s\pP]*(?:closing|resolving)\b`,
		)},
		{ReplyJira, anyOf(
			`\b(?:tracked|filed|logged|opened|created|moved|migrated)\b[^.]{0,40}`+ticket,
			`(?:\bsee|\bref|\bfollow[- ]?up|`+promise+`(?:fix|address|handle))\b[^.]{0,30}`+ticket,
		)},
		{ReplySynced, anyOf(`\b(?:(?:synced|spoke|talked|aligned|discussed)\s+(?:with|to)|per)\s+@[\w{<]`)},
	}
)

// AcceptableReply returns how a reply settles its thread, or "" if it does not.
// One that has a reservation ("but", "however", "except", "unless"), denies it ("not
// agreed") or ends in a question never does, and what it merely quotes does not count.
// [ADK] leaves a settled thread as it is.
func AcceptableReply(text string) ReplyKind {
	text = quotedLine.ReplaceAllString(text, "")
	if reservation.MatchString(text) {
		return ""
	}
	for _, a := range acceptable {
		if a.pattern.MatchString(text) {
			return a.kind
		}
	}
	return ""
}
