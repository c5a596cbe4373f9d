// Package scope says which findings belong on a pull request. A place and the diff go
// into a [Scope], or a finding into a [Filter], and out comes whether it is shown.
package scope
