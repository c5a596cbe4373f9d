package main

import "io"

// A redactedWriter masks the secrets in each write.
type redactedWriter struct {
	to     io.Writer
	redact func(string) string
}

func (w redactedWriter) Write(text []byte) (int, error) {
	if _, err := io.WriteString(w.to, w.redact(string(text))); err != nil {
		return 0, err
	}
	return len(text), nil
}
