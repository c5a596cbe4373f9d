package verdict

// ParseSARIF reads a SARIF 2.1.0 log.
func ParseSARIF(data []byte, opts ...Option) (*Verdict, error) { return parse(data, SARIF, opts) }

func readSARIF(d *document) { d.root().fail("SARIF is not read yet") }
