// Package pathfind turns the paths that a reviewer wrote into the repository's.
//
// A written path, the [Roots] that it may be relative to and the code go into a
// [Finder], and out comes a [Found]. A [Set] tells, before the diff is read,
// which files the written paths could mean.
package pathfind
