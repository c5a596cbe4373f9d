package transport

// MaxResponseBytes returns the cap on a reply, for a provider that unpacks one
// and must hold the result to the same size.
func (c *Client) MaxResponseBytes() int64 { return c.cfg.MaxResponseBytes }
