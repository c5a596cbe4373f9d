package source

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

// Fingerprint is a short, stable name for some text. Markers store these.
func Fingerprint(parts ...string) string {
	return fingerprintOf([]byte(strings.Join(parts, "\x00")))
}

func fingerprintOf(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:8])
}

// LineFingerprint ignores spacing, which forges do not all keep.
func LineFingerprint(text string) string {
	// A minified line is long, so it is copied only once.
	words := make([]byte, 0, len(text)+1)
	for word := range strings.FieldsSeq(text) {
		words = append(append(words, word...), 0)
	}
	return fingerprintOf(words[:max(len(words)-1, 0)])
}

// ShortSHA abbreviates a commit for a reader.
func ShortSHA(sha string) string { return sha[:min(len(sha), 7)] }
