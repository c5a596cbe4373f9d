// Package encoding repairs UTF-8 that was read in the wrong code page, and
// folds typographic punctuation to ASCII.
package encoding
