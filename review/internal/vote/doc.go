// Package vote keeps the account's standing vote in line with the findings.
//
// The verdict's decision and the tally of what blocks go into [Decide], and out
// comes the event that the run may send. That goes into [Cast], once it is known
// where the summary will be, and out come the steps that approve, request changes,
// withdraw an approval or lift a request.
//
// The same input goes into [Judge], and out comes the [Gate], which [SetStatus] shows
// as a commit status.
package vote
