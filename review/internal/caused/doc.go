// Package caused tells which of a linter's findings the pull request caused on lines
// that it did not write: by adding a dependency, or by what it did to a name.
//
// A finding and the code go into a [Judge], and out comes a [Cause]. It depends only on
// the finding and the pull request's whole change, so every later run gives it again.
package caused
