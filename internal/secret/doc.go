// Package secret keeps credentials out of text that is to be published.
//
// A [Masker] replaces keys of well-known shapes, and values that it was given.
// [Disclosed] finds such values in what a secret scanner reports.
//
// It is no scanner itself: a password of no known shape stays unless it is listed.
package secret
