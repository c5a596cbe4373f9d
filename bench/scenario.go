package main

// A scenario is a pull request's history, which each tool lives through on its own copy.
type scenario struct {
	name    string
	forges  []string
	crowded bool

	// runs holds the change as it is at each run of the tool.
	runs []change

	rows []row
}

// A row sums the runs from first to last, and shows the audit made after the last.
type row struct {
	title       string
	first, last int
	targets     []target
}

var (
	withPeers    = []string{github, gitea}
	withoutPeers = []string{azureDevOps, bitbucket, gitlab}

	usual = change{perFile: 2}
	many  = change{perFile: 20}
)

// budgets allow three requests more than the fewest with which each API can post
// 20 comments and a summary: 8 beside the comments on Azure DevOps, 5 on the others.
var budgets = []target{
	mostRequests(20 + 8 + 3).on(azureDevOps),
	mostRequests(20 + 5 + 3).on(bitbucket),
	mostRequests(20 + 5 + 3).on(gitlab),
}

var crowdTargets = []target{faster(1), faster(4).on(gitea).by(ownThreads)}

var scenarios = []scenario{
	{
		name: "life", forges: withPeers,
		runs: []change{usual, usual, {perFile: 2, pushes: 1, extra: 1}, {perFile: 2, pushes: 2, extra: 2}, {perFile: 2, pushes: 3, extra: 3}},
		rows: []row{
			{"Life of a PR: post, retry, three pushes", 0, 4, []target{faster(3), mostWrites(8)}},
			{"First post", 0, 0, []target{mostRoundTrips(5).on(github), mostRoundTrips(6).on(gitea)}},
			{"The same run again", 1, 1, []target{faster(2), mostRoundTrips(1).on(github), mostRoundTrips(2).on(gitea), mostWrites(0)}},
		},
	},
	{
		name: "shift", forges: withPeers,
		runs: []change{usual, {perFile: 2, pushes: 1}},
		rows: []row{{"After a push that shifts lines", 1, 1, []target{faster(4), mostWrites(1)}}},
	},
	{
		name: "crowd", forges: withPeers, crowded: true,
		runs: []change{usual, usual},
		rows: []row{
			{"1,000 comments in 200 reviews: first post", 0, 0, crowdTargets},
			{"1,000 comments in 200 reviews: again", 1, 1, crowdTargets},
		},
	},
	{
		name: "many", forges: withPeers,
		runs: []change{many, many},
		rows: []row{
			{"200 findings: first post", 0, 0, nil},
			{"200 findings: again", 1, 1, []target{mostWrites(0)}},
		},
	},
	{
		name: "budget", forges: withoutPeers,
		runs: []change{usual, usual},
		rows: []row{
			{"First post, 10 changed files", 0, 0, budgets},
			{"The same again, 10 changed files", 1, 1, []target{mostWrites(0)}},
		},
	},
	{
		name: "wide", forges: withoutPeers,
		runs: []change{{perFile: 2, bystanders: 990}},
		rows: []row{{"First post, 1,000 changed files", 0, 0, budgets}},
	},
}
