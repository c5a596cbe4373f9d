package verdict

// ParseRDJSON reads reviewdog's rdjson or rdjsonl.
func ParseRDJSON(data []byte, opts ...Option) (*Verdict, error) { return parse(data, RDJSON, opts) }

func readRDJSON(d *document) { d.root().fail("rdjson is not read yet") }

func isRDJSON(v value) bool { return v.kind == mapping && v.object().has("diagnostics", "location") }
