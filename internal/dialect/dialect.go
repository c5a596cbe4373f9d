// Package dialect names the ways in which forges apply suggestions. Users know
// them from package suggest; they are defined here so that a provider can name
// one without compiling that package and the readers behind it.
package dialect

// A Dialect is documented as suggest.Dialect.
type Dialect int

// The dialects.
const (
	None Dialect = iota
	GitHub
	GitLab
	AzureDevOps
)
