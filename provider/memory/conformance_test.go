package memory_test

import (
	"testing"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/memory"
	"github.com/reviewpost/reviewpost/provider/providertest"
)

func TestConformance(t *testing.T) {
	for name, adjust := range map[string]func(*provider.Capabilities){
		"default": func(*provider.Capabilities) {},
		"bare":    func(c *provider.Capabilities) { *c = provider.Capabilities{MaxBody: 1000, ReferencePrefix: "!"} },
		"threads only": func(c *provider.Capabilities) {
			c.MaxBatch, c.EditReview, c.ReplyGeneral, c.ResolveGeneral = 0, false, true, true
		},
		"plain reviews": func(c *provider.Capabilities) {
			c.MaxBatch, c.Ranges, c.EditReview, c.LiftRequest, c.PinsComments = 2, false, false, false, false
		},
	} {
		t.Run(name, func(t *testing.T) {
			providertest.Run(t, func(t *testing.T) providertest.Harness {
				return providertest.Memory(t, memory.New(memory.WithCapabilities(adjust)))
			})
		})
	}
}
