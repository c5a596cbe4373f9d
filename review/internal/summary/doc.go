// Package summary plans the comments that sum a review up.
//
// The findings' lives and placements, their tally and the vote's decision go into
// [Write]. Out comes [Written]: the pages to post or edit, and the findings that
// found no room on them. A summary is either one set of comments that is edited in
// place, or a new report for each run; [New] chooses once.
package summary
