package github

// The GraphQL documents. A document may hold only the fragments that it uses.
//
// The "tail" aliases fetch no nodes, only the cursor a page from the end, so
// that a long list can be read from both ends with no cost to a short one.
const (
	snapshotQuery = `query Snapshot($owner: String!, $name: String!, $number: Int!, $size: Int!) {
  ` + viewerField + `
  repository(owner: $owner, name: $name) { nameWithOwner isPrivate
    pullRequest(number: $number) { ...Pull ...Draft
      reviewThreads(first: $size) { ...Threads }
      reviews(first: $size) { ...Reviews }
      comments(first: $size) { ...Remarks }
      threadsTail: reviewThreads(last: $size) { pageInfo { startCursor } }
      reviewsTail: reviews(last: $size) { pageInfo { startCursor } }
      commentsTail: comments(last: $size) { pageInfo { startCursor } } } } }` + conversationFragments

	newsQuery = `query News($owner: String!, $name: String!, $number: Int!, $size: Int!, $vote: [ID!]!) {
  ` + viewerField + `
  vote: nodes(ids: $vote) { ...Review }
  repository(owner: $owner, name: $name) { nameWithOwner isPrivate
    pullRequest(number: $number) { ...Pull ...Draft
      reviewThreads(last: $size) { ...Threads }
      reviews(last: $size) { ...Reviews }
      comments(last: $size) { ...Remarks } } } }` + conversationFragments

	pullQuery = `query Pull($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) { nameWithOwner isPrivate
    pullRequest(number: $number) { ...Pull } } }` + pullFragment + whoFragment

	threadsQuery = `query Threads($size: Int!, ` + onNode + `PullRequest { page: reviewThreads` + inWindow + `{ ...Threads } } } }` +
		threadsFragment + notesFragment + whoFragment
	reviewsQuery = `query Reviews(` + onNode + `PullRequest { page: reviews` + inWindow + `{ ...Reviews } } } }` +
		reviewsFragment + whoFragment
	remarksQuery = `query Remarks(` + onNode + `PullRequest { page: comments` + inWindow + `{ ...Remarks } } } }` +
		remarksFragment + whoFragment
	threadNotesQuery = `query ThreadNotes(` + onNode + `PullRequestReviewThread { page: comments` + inWindow + `{ ...Notes } } } }` +
		notesFragment + whoFragment
	draftNotesQuery = `query DraftNotes(` + onNode + `PullRequestReview { page: comments` + inWindow + `{ ...Notes } } } }` +
		notesFragment + whoFragment

	findQuery = `query Find($owner: String!, $name: String!, $branch: String!, $first: Int, $after: String) {
  repository(owner: $owner, name: $name) {
    page: pullRequests(headRefName: $branch, states: [OPEN], first: $first, after: $after) {
      ` + pageFields + ` nodes { number isCrossRepository } } } }`

	parentsQuery = `query Parents($owner: String!, $name: String!, $commit: String!) {
  repository(owner: $owner, name: $name) {
    object(expression: $commit) { ... on Commit { parents(first: 100) { nodes { oid } } } } } }`

	resolveMutation = `mutation Resolve($id: ID!) { change: resolveReviewThread(input: {threadId: $id}) { thread { isResolved } } }`
	reopenMutation  = `mutation Reopen($id: ID!) { change: unresolveReviewThread(input: {threadId: $id}) { thread { isResolved } } }`
)

const (
	viewerField = `viewer { login databaseId }`

	onNode   = `$id: ID!, $first: Int, $after: String, $last: Int, $before: String) { node(id: $id) { ... on `
	inWindow = `(first: $first, after: $after, last: $last, before: $before) `

	pageFields    = `totalCount pageInfo { hasNextPage endCursor hasPreviousPage startCursor }`
	commentFields = `id fullDatabaseId url body createdAt author { ...Who } reactionGroups { content viewerHasReacted }`

	conversationFragments = pullFragment + draftFragment + threadsFragment + notesFragment +
		reviewsFragment + remarksFragment + whoFragment

	pullFragment = `
fragment Pull on PullRequest { id url title body state changedFiles headRefOid baseRefOid author { ...Who } }`
	draftFragment = `
fragment Draft on PullRequest { drafts: reviews(states: [PENDING], first: 20) {
  nodes { ...Review comments(first: $size) { ...Notes } } } }`
	threadsFragment = `
fragment Threads on PullRequestReviewThreadConnection { ` + pageFields + `
  nodes { id path subjectType line startLine originalLine originalStartLine diffSide startDiffSide isResolved isOutdated
    comments(first: $size) { ...Notes } } }`
	notesFragment = `
fragment Notes on PullRequestReviewCommentConnection { ` + pageFields + `
  nodes { ` + commentFields + ` state } }`
	remarksFragment = `
fragment Remarks on IssueCommentConnection { ` + pageFields + `
  nodes { ` + commentFields + ` } }`
	reviewsFragment = `
fragment Reviews on PullRequestReviewConnection { ` + pageFields + ` nodes { ...Review } }
fragment Review on PullRequestReview { id fullDatabaseId url body state author { ...Who } commit { oid } }`
	whoFragment = `
fragment Who on Actor { __typename login ... on Bot { databaseId } ... on User { databaseId } }`
)
