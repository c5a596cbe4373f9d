package github

// The GraphQL documents. A document may hold only the fragments that it uses.
//
// The "tail" aliases fetch no nodes, only the cursor a page from the end, so
// that a long list can be read from both ends with no cost to a short one.
const (
	snapshotQuery = `query Snapshot(` + onConversation + `) {
  ` + viewerField + `
  repository(owner: $owner, name: $name) { nameWithOwner isPrivate
    pullRequest(number: $number) { ...Pull ...Draft ...LastCommit additions deletions
      reviewThreads(first: $size) { ...Threads }
      reviews(first: $size) { ...Reviews }
      comments(first: $size) { ...Remarks }
      threadsTail: reviewThreads(last: $size) { pageInfo { startCursor } }
      reviewsTail: reviews(last: $size) { pageInfo { startCursor } }
      commentsTail: comments(last: $size) { pageInfo { startCursor } } } } }` + conversationFragments

	newsQuery = `query News(` + onConversation + `, $vote: [ID!]!) {
  ` + viewerField + `
  vote: nodes(ids: $vote) { ...Review }
  repository(owner: $owner, name: $name) { nameWithOwner isPrivate
    pullRequest(number: $number) { ...Pull ...Draft ...LastCommit
      reviewThreads(last: $size) { ...Threads }
      reviews(last: $size) { ...Reviews }
      comments(last: $size) { ...Remarks } } } }` + conversationFragments

	pullQuery = `query Pull($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) { nameWithOwner isPrivate
    pullRequest(number: $number) { ...Pull } } }` + pullFragment + whoFragment

	threadsQuery = `query Threads($size: Int!, $reactions: Boolean = false, ` + onNode + `PullRequest { page: reviewThreads` + inWindow + `{ ...Threads } } } }` +
		threadsFragment + notesFragment + whoFragment
	reviewsQuery = `query Reviews(` + onNode + `PullRequest { page: reviews` + inWindow + `{ ...Reviews } } } }` +
		reviewsFragment + whoFragment
	remarksQuery = `query Remarks($reactions: Boolean = false, ` + onNode + `PullRequest { page: comments` + inWindow + `{ ...Remarks } } } }` +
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

	statusQuery = `query Status($owner: String!, $name: String!, $commit: String!) {
  repository(owner: $owner, name: $name) { object(expression: $commit) { ... on Commit { ` + statusFields + ` } } } }`
)

const submitMutation = `mutation Submit($input: AddPullRequestReviewInput!, $size: Int!) {
  addPullRequestReview(input: $input) { pullRequestReview { ...Review comments(first: $size) { ...Notes } } } }` +
	reviewFragment + notesFragment + whoFragment

// The mutations, of which a document holds one or more. Each takes its own number,
// and the aliases give their replies one shape.
const (
	resolveMutation = `resolveReviewThread(input: {threadId: $id%d}) { subject: thread { flag: isResolved } }`
	reopenMutation  = `unresolveReviewThread(input: {threadId: $id%d}) { subject: thread { flag: isResolved } }`
	hideMutation    = `minimizeComment(input: {subjectId: $id%d, classifier: OUTDATED}) { subject: minimizedComment { flag: isMinimized } }`
	showMutation    = `unminimizeComment(input: {subjectId: $id%d}) { subject: unminimizedComment { flag: isMinimized } }`

	editNoteMutation = `updatePullRequestReviewComment(input: {pullRequestReviewCommentId: $id%[1]d, body: $body%[1]d}) {
  subject: pullRequestReviewComment { ` + commentFields + ` } }`
	editRemarkMutation = `updateIssueComment(input: {id: $id%[1]d, body: $body%[1]d}) { subject: issueComment { ` + commentFields + ` } }`
)

const (
	viewerField = `viewer { login databaseId }`

	onConversation = `$owner: String!, $name: String!, $number: Int!, $size: Int!, $status: Boolean = false, $reactions: Boolean = false`

	onNode   = `$id: ID!, $first: Int, $after: String, $last: Int, $before: String) { node(id: $id) { ... on `
	inWindow = `(first: $first, after: $after, last: $last, before: $before) `

	pageFields    = `totalCount pageInfo { hasNextPage endCursor hasPreviousPage startCursor }`
	commentFields = `id fullDatabaseId url body createdAt isMinimized author { ...Who } reactionGroups { content viewerHasReacted }`
	thumbsField   = `thumbs: reactionGroups @include(if: $reactions) { content reactors { totalCount } }`
	statusFields  = `oid status { contexts { context state description targetUrl } }`

	conversationFragments = pullFragment + draftFragment + lastCommitFragment + threadsFragment + notesFragment +
		reviewsFragment + remarksFragment + whoFragment

	pullFragment = `
fragment Pull on PullRequest { id url title body state changedFiles headRefOid baseRefOid author { ...Who } }`
	draftFragment = `
fragment Draft on PullRequest { drafts: reviews(states: [PENDING], first: 20) {
  nodes { ...Review comments(first: $size) { ...Notes } } } }`
	lastCommitFragment = `
fragment LastCommit on PullRequest { lastCommit: commits(last: 1) @include(if: $status) { nodes { commit { ` + statusFields + ` } } } }`
	threadsFragment = `
fragment Threads on PullRequestReviewThreadConnection { ` + pageFields + `
  nodes { id path subjectType line startLine originalLine originalStartLine diffSide startDiffSide isResolved isOutdated
    resolvedBy { login databaseId }
    opening: comments(first: 1) { nodes { diffHunk ` + thumbsField + ` } }
    comments(first: $size) { ...Notes } } }`
	notesFragment = `
fragment Notes on PullRequestReviewCommentConnection { ` + pageFields + `
  nodes { ` + commentFields + ` state } }`
	remarksFragment = `
fragment Remarks on IssueCommentConnection { ` + pageFields + `
  nodes { ` + commentFields + ` ` + thumbsField + ` } }`
	reviewsFragment = `
fragment Reviews on PullRequestReviewConnection { ` + pageFields + ` nodes { ...Review } }` + reviewFragment
	reviewFragment = `
fragment Review on PullRequestReview { id fullDatabaseId url body state author { ...Who } commit { oid } }`
	whoFragment = `
fragment Who on Actor { __typename login ... on Bot { databaseId } ... on User { databaseId } }`
)
