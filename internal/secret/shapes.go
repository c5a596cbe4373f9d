package secret

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A shape is the form of one kind of credential.
type shape struct {
	// hints lists literals, with "|" between them. Every match holds one, within
	// maxBeforeHint bytes of its start. No hint may be the end of another.
	hints string

	// pattern matches within a line. If it has groups, only they are secret.
	pattern string

	multiline bool

	// except matches what has the shape and is no secret.
	except *regexp.Regexp
}

const maxBeforeHint = 64

// The parts of a private key block, which may be quoted, commented out or
// spelled as a string literal.
const (
	keyGap     = `(?:\\+[nr]|[\s"',;>#*+-])`
	keyHeaders = `(?:` + keyGap + `|(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,80})*`
	keyLine    = `[A-Za-z0-9/][A-Za-z0-9+/=]{15,}`
	keyLines   = keyLine + `(?:` + keyGap + `+` + keyLine + `)*`
	keyEnding  = `(?:` + keyGap + `+[A-Za-z0-9+/=]{1,16}){0,2}?`
)

// Lengths are lower bounds, as vendors lengthen their keys and reviewers cut them.
var shapes = [...]shape{
	// Forges.
	{hints: "ghp_|gho_|ghu_|ghs_|ghr_", pattern: `gh[pousr]_[A-Za-z0-9]{30,}`},
	{hints: "github_pat_", pattern: `github_pat_[A-Za-z0-9]{20}\w{20,}`},
	{
		hints:   "glpat-|gldt-|glrt-|glptt-|glcbt-|glft-|glimt-|gloas-|glsoat-|glagent-|glffct-",
		pattern: `gl(?:pat|dt|rt|ptt|cbt|ft|imt|oas|soat|agent|ffct)-[\w-]{20,}(?:(?:\.[0-9a-z]{2})?\.[0-9a-z]{9}\b)?`,
	},
	{hints: "ATATT3|ATCTT3|ATBB", pattern: `AT[AC]TT3[\w=-]{40,}|\bATBB[A-Za-z0-9]{28,}`}, // Atlassian

	{hints: "GR1348941", pattern: `GR1348941[\w-]{20,}`}, // GitLab's runners

	// Builds.
	{hints: "CCIPAT_|CCIPRJ_", pattern: `CCIP(?:AT|RJ)_\w{20,}_[a-f0-9]{40,}`},   // CircleCI
	{hints: "bkua_|squ_|sqp_|sqa_", pattern: `\b(?:bkua|sq[upa])_[a-f0-9]{40,}`}, // Buildkite, Sonar

	// Clouds.
	{hints: "LTAI", pattern: `\bLTAI[A-Za-z0-9]{20}\b`},                                                     // Alibaba
	{hints: "dapi", pattern: `\bdapi[a-f0-9]{32,}(?:-\d)?`},                                                 // Databricks
	{hints: "pul-|sbp_", pattern: `\b(?:pul-|sbp_)[a-f0-9]{40,}`},                                           // Pulumi, Supabase
	{hints: "nfp_|fo1_|HRKU-|pscale_", pattern: `\b(?:nfp_|fo1_|HRKU-|pscale_(?:tkn|pw|oauth)_)[\w-]{36,}`}, // Netlify, Fly, Heroku, PlanetScale
	{hints: "tskey-", pattern: `tskey-[a-z]+-[A-Za-z0-9]{8,}-[A-Za-z0-9]{24,}`},                             // Tailscale
	{hints: "dp.pt.|dp.st.|dp.sa.|dp.ct.", pattern: `\bdp\.(?:pt|st|sa|ct)\.(?:[\w-]+\.)?[A-Za-z0-9]{40,}`}, // Doppler
	{hints: "AKIA|ASIA|ABIA|ACCA", pattern: `(?:\b|_|\\n)((?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16})(?:\b|_)`},
	{
		hints:   "ecret_access|ECRET_ACCESS|ecretAccess|ecret access|ecret Access|aws_secret|AWS_SECRET|awsSecret|AWS secret",
		pattern: `(?i)(?:aws.?secret(?:.?key)?|secret.?access.?key)(?: is)?\W{1,8}?([a-z0-9/+]{40,})`,
	},
	{hints: "AIza|GOCSPX-|ya29.", pattern: `AIza[\w-]{35,}|GOCSPX-[\w-]{28,}|ya29\.(?:c\.)?[\w-]{40,}`},         // Google
	{hints: "AccountKey=|SharedAccessKey=", pattern: `(?:Account|SharedAccess)Key=([A-Za-z0-9+/]{40,}=*)`},      // Azure
	{hints: "?sig=|&sig=", pattern: `[?&]sig=([A-Za-z0-9%+/]{43,}(?:=|%3[Dd]))`},                                // its signed addresses
	{hints: "7Q~|8Q~", pattern: `[\w~.-]{3}[78]Q~[\w~.-]{31,34}`},                                               // its client secrets
	{hints: "JQQJ99", pattern: `[A-Za-z0-9]{52}JQQJ99[A-Za-z0-9]{26,}`},                                         // its newer keys, and DevOps tokens
	{hints: "dop_v1_|doo_v1_|dor_v1_", pattern: `do[por]_v1_[a-f0-9]{64,}`},                                     // DigitalOcean
	{hints: "hvs.|hvb.|.atlasv1.", pattern: `hv[sb]\.[\w-]{90,}|[A-Za-z0-9]{14}\.atlasv1\.[A-Za-z0-9_=-]{60,}`}, // HashiCorp

	// Models.
	{hints: "sk-", pattern: `sk-ant-[a-z]{3,5}\d\d-[\w-]{20,}|(?:\b|\\n)(sk-(?:proj|svcacct|admin|or-v1)-[\w-]{32,}|sk-[A-Za-z0-9]{32,})`},
	{hints: "gsk_|xai-|pplx-|r8_", pattern: `\b(?:gsk_|xai-|pplx-|r8_)[A-Za-z0-9]{37,}`}, // Groq, xAI, Perplexity, Replicate
	{hints: "lsv2_", pattern: `lsv2_(?:pt|sk)_[a-f0-9]{32}_[a-f0-9]{10,}`},               // LangSmith
	{hints: "hf_", pattern: `\bhf_[A-Za-z0-9]{34,}`},

	// Package registries.
	{hints: "npm_", pattern: `npm_[A-Za-z0-9]{36,}`},
	{hints: "pypi-AgE", pattern: `pypi-AgE[\w-]{50,}`},
	{hints: "rubygems_", pattern: `rubygems_[a-f0-9]{48,}`},
	{hints: "AKCp|oy2", pattern: `\b(?:AKCp[A-Za-z0-9]{69,}|oy2[a-z0-9]{43}\b)`}, // Artifactory, NuGet
	{hints: "dckr_pat_|dckr_oat_", pattern: `dckr_[po]at_[\w-]{27,}`},

	// Services.
	{hints: "xox|xapp-", pattern: `(?:xoxe\.)?(?:xox[abeoprs]|xapp)-\d+-[A-Za-z0-9-]{10,}`}, // Slack
	{hints: "hooks.slack.com/", pattern: `hooks\.slack\.com/(?:services|workflows|triggers)/([A-Z0-9]{8,}/[A-Za-z0-9/]{24,})`},
	{hints: "/api/webhooks/", pattern: `discord(?:app)?\.com/api/webhooks/\d+/([\w-]{60,})`},
	{hints: "k_live_|k_test_|whsec_", pattern: `[sr]k_(?:live|test)_[A-Za-z0-9]{20,}|whsec_[A-Za-z0-9+/]{32,}=*`}, // Stripe
	{hints: "SG.", pattern: `SG\.[\w-]{20,24}\.[\w-]{39,}`},                                                       // SendGrid
	{hints: "shpat_|shpca_|shppa_|shpss_", pattern: `shp(?:at|ca|pa|ss)_[a-fA-F0-9]{32,}`},                        // Shopify
	{hints: "lin_api_|ntn_|figd_", pattern: `\b(?:lin_api_|ntn_)[A-Za-z0-9]{40,}|\bfigd_[\w-]{40,}`},              // Linear, Notion, Figma
	{hints: "glsa_|sntryu_", pattern: `glsa_[A-Za-z0-9]{32}_[a-f0-9]{8,}|sntryu_[a-f0-9]{64,}`},                   // Grafana, Sentry
	{hints: "glc_ey|sntrys_ey|ops_ey", pattern: `\b(?:glc|sntrys|ops)_eyJ[\w+/=-]{60,}`},                          // the same, and 1Password
	{hints: "PMAK-|NRAK-", pattern: `PMAK-[a-f0-9]{24}-[a-f0-9]{34,}|NRAK-[A-Z0-9]{27,}`},                         // Postman, New Relic
	{hints: "sq0atp-|sq0csp-", pattern: `sq0(?:atp|csp)-[\w-]{22,}`},                                              // Square
	{hints: ":AA", pattern: `\d{8,10}:(AA[\w-]{33,})`},                                                            // Telegram

	// Formats.
	{
		hints:   "Bearer |Basic ",
		pattern: `(?i:authorization)\W{1,8}(?:Bearer|Basic) ([\w.+/~-]{20,}=*)`,
		except:  regexp.MustCompile(`^(?:[a-z_.-]+|[A-Z_.-]+|[xX]+)$`), // a placeholder
	},
	{hints: "eyJ", pattern: `eyJ[\w-]{10,}\.eyJ[\w-]{7,}\.[\w-]{10,}`}, // JSON Web Tokens
	{hints: "AGE-SECRET-KEY-1", pattern: `AGE-SECRET-KEY-1[A-Z0-9]{58,}`},
	{
		hints:     "-----BEGIN ",
		pattern:   `-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----` + keyHeaders + `(?:(` + keyLines + keyEnding + `)` + keyGap + `*-----END|(` + keyLines + `))`,
		multiline: true,
	},
	{
		hints:   "://",
		pattern: `://[\w.%+~@${}-]*:([^\s/"'<>` + "`" + `]+)@[\w\[${]`,
		// A placeholder, or a port with a query after it.
		except: regexp.MustCompile(`^(?:` + placeholder + `|(?i:(?:your|my)?[_-]?(?:pass(?:word|wd)?|pwd?|token))|[A-Z_]*(?:PASSWORD|TOKEN|SECRET|KEY)|\d+[?#,].*)$`),
	},
}

// placeholder matches a variable to be expanded, or a value that is hidden already.
const placeholder = `\$[A-Z_][A-Z0-9_]*|\$[a-z_]+|[$#%]?[{(\[<].*[})\]>]s?|%[a-z]|%\w+%|[*.…xX]+|(?i:redacted)`

// A catalog is the table of shapes, ready for use.
type catalog struct {
	hints    *finder
	shapeOf  map[string]int // by hint
	patterns [len(shapes)]*regexp.Regexp
}

var loadCatalog = sync.OnceValue(func() *catalog {
	c := &catalog{shapeOf: map[string]int{}}
	for i, s := range shapes {
		c.patterns[i] = regexp.MustCompile(s.pattern)
		for hint := range strings.SplitSeq(s.hints, "|") {
			c.shapeOf[hint] = i
		}
	}
	c.hints = newFinder(slices.Collect(maps.Keys(c.shapeOf)))
	return c
})

// findShapes returns where text holds secrets of a known shape. A pattern runs
// only on lines with one of its hints, and once on each.
func findShapes(text string) []span {
	c := loadCatalog()
	var (
		found    []span
		searched [len(shapes)]int // how far each pattern has run
		lineEnd  int
	)
	c.hints.each(text, func(hint span) {
		i := c.shapeOf[text[hint.start:hint.end]]
		if hint.start < searched[i] {
			return
		}
		if hint.start >= lineEnd {
			line, _, _ := strings.Cut(text[hint.start:], "\n")
			lineEnd = hint.start + len(line)
		}
		start, end := max(searched[i], hint.start-maxBeforeHint), lineEnd
		if shapes[i].multiline {
			end = len(text)
		}
		searched[i] = end
		for _, match := range c.patterns[i].FindAllStringSubmatchIndex(text[start:end], -1) {
			s := secretPart(match)
			s = span{start + s.start, start + s.end}
			if except := shapes[i].except; except == nil || !except.MatchString(text[s.start:s.end]) {
				found = append(found, s)
			}
		}
	})
	return found
}

// secretPart returns the last group that took part in a match, or else all of it.
func secretPart(match []int) span {
	for match[len(match)-1] < 0 {
		match = match[:len(match)-2]
	}
	return span{match[len(match)-2], match[len(match)-1]}
}
