// Package outcome holds the codes that every stage reports with: where a finding
// ended up, and why. An error goes in, and its [Reason] comes out.
package outcome
