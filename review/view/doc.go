// Package view holds the data that templates see. A host that changes the layout
// with review.WithTemplates reads the fields here; it never needs to import the
// package.
//
// Unless a comment says "raw", every string is inert Markdown: it cannot ping,
// run a command or load an image. Pass a raw one through the template functions
// text, line, escape or code.
package view
