// Package dedup tells whether a finding has been reported before. It works on
// plain values, and needs no forge, model or stored state of its own.
//
// # The same finding in a later run
//
// [NewKey] identifies a finding by its text and by the code that it cites, read
// from a [Source]. A key holds no line number or commit, so it outlives a push
// or a rebase. [Pair] matches one run's keys with an earlier run's, one to one,
// and [Source.Find] says where a key's code is now. [Mark] hides data, such as a
// key, in the last line of a comment, and [Unmark] reads it back.
//
// # The same problem in other words
//
// [Same] judges two comments. It sets aside badges, folded sections, code blocks
// and fixes, and takes the cosine of the remaining words, stemmed and weighted
// by fixed rules. It then refuses pairs that only look alike: one template with
// another identifier or number, opposite advice, or one message on two lines.
// It reads any script, but knows most about English and does not translate.
//
// [Match] applies Same to two lists without comparing every pair. It is a
// [Matcher], as are [MatchNear] and [MatchJaccard], and a host can write its own. Similarity can
// be wrong, so keep a matched finding where a reader can still find it.
//
// # Repeats within one input
//
// [Repeats] groups the findings of one run that say the same about the same
// lines, and [Merge] folds each into the one that is kept.
package dedup
