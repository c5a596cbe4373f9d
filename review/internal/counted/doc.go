// Package counted fits into a marker the open findings that a summary has no room to
// show. The findings and a number of bytes go into [Pack], and out come groups with as
// much detail as those bytes hold.
package counted
