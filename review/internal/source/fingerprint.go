package source

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

// Fingerprint is a short, stable name for some text. Markers store these.
func Fingerprint(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:8])
}

// LineFingerprint ignores spacing, which forges do not all keep.
func LineFingerprint(text string) string { return Fingerprint(strings.Fields(text)...) }

// ShortSHA abbreviates a commit for a reader.
func ShortSHA(sha string) string { return sha[:min(len(sha), 7)] }
