// Package provider is the contract between the review package and a forge.
//
// A [Provider] opens a [Session] on one pull request. The session reads a
// [Snapshot] and a [Diff], and makes single writes. It translates and nothing
// else: what to post, where, and whether it is there already is decided by
// review.Poster, from the snapshot's [Capabilities].
//
// Most programs need only a [Ref], a [Config] for one of the subpackages, and
// the [ErrorKind] values. To support another forge, implement [Provider] as the
// example does, and run the suite in providertest against it.
package provider
