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

// A row sums the runs from first to last, and shows the worst audit made after any.
type row struct {
	title       string
	first, last int
}

var (
	withPeers    = []string{github, gitea}
	withoutPeers = []string{azureDevOps, bitbucket, gitlab}

	usual = change{perFile: 2}
	many  = change{perFile: 20}
)

// life is a post, a retry, three pushes that shift lines and add a finding, a push
// that fixes 15 findings, and one that fixes the other 8.
var life = []change{
	usual, usual,
	{perFile: 2, pushes: 1, extra: 1}, {perFile: 2, pushes: 2, extra: 2}, {perFile: 2, pushes: 3, extra: 3},
	{perFile: 2, pushes: 3, extra: 3, fixed: 15}, {perFile: 2, pushes: 3, extra: 3, fixed: 23},
}

var scenarios = []scenario{
	{
		name: "life", forges: withPeers, runs: life,
		rows: []row{
			{"**A pull request's whole life**", 0, 6},
			{"First post of 20 findings", 0, 0},
			{"The same run again", 1, 1},
			{"Three pushes that each shift lines and add a finding", 2, 4},
			{"A push that fixes 15", 5, 5},
			{"A push that fixes the other 8", 6, 6},
		},
	},
	{
		name: "shift", forges: withPeers,
		runs: []change{usual, {perFile: 2, pushes: 1}},
		rows: []row{{"A push that only shifts lines", 1, 1}},
	},
	{
		name: "crowd", forges: withPeers, crowded: true,
		runs: []change{usual, usual},
		rows: []row{{"Beside 1,000 comments in 200 reviews: first post", 0, 0}, {"Beside 1,000 comments: again", 1, 1}},
	},
	{
		name: "many", forges: withPeers,
		runs: []change{many, many},
		rows: []row{{"200 findings: first post", 0, 0}, {"200 findings: again", 1, 1}},
	},
	{
		name: "alone", forges: withoutPeers,
		runs: []change{usual, usual, {perFile: 2, fixed: 20}, usual},
		rows: []row{{"First post of 20 findings", 0, 0}, {"The same run again", 1, 1}, {"All 20 fixed", 2, 2}, {"All 20 back again", 3, 3}},
	},
	{
		name: "wide", forges: withoutPeers,
		runs: []change{{perFile: 2, bystanders: 990}},
		rows: []row{{"First post, 1,000 changed files", 0, 0}},
	},
}
