// Package intake prepares a host's verdict for one call. The verdict goes in, and
// out comes an [Input]: a private copy that is valid, has its defaults filled in,
// its garbled text repaired and its secrets masked, and has been through the
// host's triage.
package intake
