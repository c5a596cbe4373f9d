// Package render turns findings into inert Markdown. Records, findings and their
// placements go in, and the views that templates see, and then text, come out.
//
// It decides nothing. Where making a body fit costs something, such as the end of a
// text or a one-click fix, it returns that fact to its caller. [Check] refuses a host's
// templates before any is used.
package render
