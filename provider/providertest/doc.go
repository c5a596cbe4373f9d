// Package providertest is the conformance suite for a [provider.Provider]. It
// holds a provider to the contract that the review package relies on, and to its
// own [provider.Capabilities]: what they claim must work, and what they rule out
// must fail with [provider.ErrUnsupported].
//
// For your own forge, implement [Harness], which does what people do there, and
// call [Run]:
//
//	func TestConformance(t *testing.T) {
//		providertest.Run(t, func(t *testing.T) providertest.Harness { return newHarness(t) })
//	}
//
// The example of the provider package is a forge that passes with no capability
// but MaxBody, and with no [Extras].
//
// A fake built on fakeforge needs no harness of its own:
//
//	providertest.RunFake(t, githubtest.New, github.New)
//
// Each check is a subtest with its own harness and, as a rule, one pull request.
// The checks run one after another, and only "Paging" writes more than about a
// dozen comments (see [Extras.PageSize]), so the suite suits a real server too.
package providertest
