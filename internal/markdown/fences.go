package markdown

import "strings"

const codeIndent = "    "

// defuseCode returns a block of code closed, with a harmless language, and
// with no command at the start of a line. If portable is set, it also takes a
// form that Python-Markdown reads as code, even if it must leave its list.
func defuseCode(text string, b block, portable bool) string {
	source := text[b.start:b.end]
	if b.kind == indentedBlock {
		if !portable || b.depth == 0 && b.afterProse {
			return source
		}
		return source[:min(markers(source), b.lines[0].Start-b.start)] + "\n\n" + topLevelCode("", b.code(text), portable)
	}

	infoStart, infoEnd := b.fenceAt+len(b.fence), lineEnd(text, b.fenceAt)
	lang := language(text[infoStart:infoEnd], b.code(text))
	switch {
	case b.depth == 0 && plainFence(source) == len(source):
		return source
	case b.depth == 0:
		return topLevelCode(lang, b.code(text), portable)
	case portable || len(b.fence) > maxFence:
		return text[b.start:b.fenceAt] + "\n\n" + topLevelCode(lang, b.code(text), portable)
	}
	source = text[b.start:infoStart] + lang + text[infoEnd:b.end]
	if !b.closed {
		source += "\n" + b.closer(text)
	}
	return source
}

func topLevelCode(lang, code string, portable bool) string {
	fenced := Fence(lang, code)
	switch {
	case run(fenced, "`") > maxFence || portable && HasCommand(code):
		return indentedCode(code)
	case HasCommand(code):
		return indent(fenced, " ") // a fence's own indentation is not part of its code
	}
	return fenced
}

// indentedCode returns code as an indented block, after an invisible paragraph
// that ends any list above it.
func indentedCode(code string) string {
	return gap + "\n\n" + indent(strings.TrimSuffix(code, "\n"), codeIndent)
}

func indent(text, by string) string { return by + strings.ReplaceAll(text, "\n", "\n"+by) }

// language returns the part of a fence's info string that is safe to keep.
func language(info, code string) string {
	info = strings.TrimLeft(info, blanks)
	lang := info[:run(info, letters+digits+"_#.+-")]
	if lang == "mermaid" && isPlainDiagram(code) {
		return lang
	}
	// Forges apply the first and draw the others, which can load images.
	for _, active := range [...]string{"suggestion", "mermaid", "plantuml"} {
		if hasPrefixFold(lang, active) {
			return ""
		}
	}
	return lang
}

// plainFence returns the length of the fenced block that starts text if it is
// harmless and every parser ends it on the same line. Otherwise it returns 0.
func plainFence(text string) int {
	end := lineEnd(text, 0)
	fence := fenceRun(text[:end])
	if fence == "" || len(fence) > maxFence {
		return 0
	}
	info, codeStart := text[len(fence):end], end
	for end < len(text) {
		line := text[end+1 : lineEnd(text, end+1)]
		end += 1 + len(line)
		if line == fence && language(info, text[codeStart:end-len(fence)]) == info {
			return end
		}
		if isCommand(line) || strings.HasPrefix(strings.TrimLeft(line, blanks), fence) {
			break
		}
	}
	return 0
}

// actsOnBitbucket reports whether text holds an image or a mention of
// Bitbucket's. Its Python-Markdown reads a nested or indented fence as prose,
// which matters only then.
func actsOnBitbucket(text string, p Policy) bool {
	if _, after, ok := strings.Cut(text, "!["); ok && (strings.Contains(after, "](") || hasDefinition(text)) {
		return true
	}
	for !p.Mentions {
		var found bool
		if _, text, found = strings.Cut(text, "@{"); !found {
			break
		}
		if id := run(text, letters+digits+":-"); id > 0 && byteAt(text, id) == '}' {
			return true
		}
	}
	return false
}

func hasDefinition(text string) bool {
	for line := range strings.Lines(text) {
		if isDefinition(line[markers(line):]) {
			return true
		}
	}
	return false
}
