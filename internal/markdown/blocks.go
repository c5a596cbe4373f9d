package markdown

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	gmtext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// maxDepth bounds nesting, which costs goldmark time on every line. A quote
// counts one and a list two.
const maxDepth = 16

type blockKind int

const (
	proseBlock blockKind = iota
	fencedBlock
	indentedBlock
)

// A block is a paragraph, a heading or a block of code.
type block struct {
	kind       blockKind
	start, end int // whole lines, quote and list marks included, without the last newline
	lines      []gmtext.Segment
	parent     ast.Node // its quote or list item, or the document
	depth      int
	afterProse bool // it comes first in its parent, or after a paragraph
	afterList  bool

	fence   string // the opening backticks or tildes
	fenceAt int
	closed  bool
}

// blockParser knows neither HTML blocks nor link definitions, which defusing
// turns into paragraphs, but for the tags of a fold.
var blockParser = parser.NewParser(parser.WithBlockParsers(
	util.Prioritized(parser.NewSetextHeadingParser(), 100),
	util.Prioritized(parser.NewThematicBreakParser(), 200),
	util.Prioritized(shallow{parser.NewListParser()}, 300),
	util.Prioritized(parser.NewListItemParser(), 400),
	util.Prioritized(parser.NewCodeBlockParser(), 500),
	util.Prioritized(parser.NewATXHeadingParser(), 600),
	util.Prioritized(closerRecorder{parser.NewFencedCodeBlockParser()}, 700),
	util.Prioritized(shallow{parser.NewBlockquoteParser()}, 800),
	util.Prioritized(foldStarter{parser.NewParagraphParser()}, 900),
	util.Prioritized(parser.NewParagraphParser(), 1000),
))

// foldStarter starts a new paragraph at a tag of <details>, which a forge never
// takes to continue the one above.
type foldStarter struct{ parser.BlockParser }

func (foldStarter) Trigger() []byte             { return []byte("<") }
func (foldStarter) CanInterruptParagraph() bool { return true }

func (f foldStarter) Open(parent ast.Node, reader gmtext.Reader, pc parser.Context) (ast.Node, parser.State) {
	if line, _ := reader.PeekLine(); !startsWithFold(strings.TrimLeft(string(line), blanks)) {
		return nil, parser.NoChildren
	}
	return f.BlockParser.Open(parent, reader, pc)
}

// shallow opens no container beyond maxDepth.
type shallow struct{ parser.BlockParser }

func (s shallow) Open(parent ast.Node, reader gmtext.Reader, pc parser.Context) (ast.Node, parser.State) {
	// Inside a list the parser opens nothing, but keeps state for the next item.
	if parent.Kind() != ast.KindList && depth(parent) >= maxDepth {
		return nil, parser.NoChildren
	}
	return s.BlockParser.Open(parent, reader, pc)
}

func depth(container ast.Node) int {
	n := 0
	for ; container.Parent() != nil; container = container.Parent() {
		n++
	}
	return n
}

const closerAttribute = "closer"

// closerRecorder notes an offset on a fence's closing line, which goldmark's
// tree leaves out.
type closerRecorder struct{ parser.BlockParser }

func (c closerRecorder) Continue(node ast.Node, reader gmtext.Reader, pc parser.Context) parser.State {
	_, line := reader.Position()
	state := c.BlockParser.Continue(node, reader, pc)
	if state&parser.Continue == 0 {
		node.SetAttributeString(closerAttribute, line.Start)
	}
	return state
}

// parseBlocks returns the blocks of text in order.
func parseBlocks(text string) []block {
	source := []byte(text)
	if !strings.HasSuffix(text, "\n") {
		source = append(source, '\n')
	}
	return appendBlocks(nil, text, blockParser.Parse(gmtext.NewReader(source)))
}

func appendBlocks(blocks []block, text string, parent ast.Node) []block {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node.Kind() {
		case ast.KindBlockquote, ast.KindList, ast.KindListItem:
			blocks = appendBlocks(blocks, text, node)
		default:
			if node.Lines().Len() > 0 || node.Kind() == ast.KindFencedCodeBlock {
				blocks = append(blocks, newBlock(text, node))
			}
		}
	}
	return blocks
}

func newBlock(text string, node ast.Node) block {
	above := node.PreviousSibling()
	b := block{
		lines:      node.Lines().Sliced(0, node.Lines().Len()),
		parent:     node.Parent(),
		depth:      depth(node.Parent()),
		afterProse: above == nil || above.Kind() == ast.KindParagraph,
		afterList:  above != nil && above.Kind() == ast.KindList,
	}
	first, last := node.Pos(), node.Pos()
	if len(b.lines) > 0 {
		last = b.lines[len(b.lines)-1].Stop - 1
	}
	switch node.Kind() {
	case ast.KindFencedCodeBlock:
		b.kind = fencedBlock
	case ast.KindCodeBlock:
		b.kind, first = indentedBlock, b.lines[0].Start
	default:
		first = b.lines[0].Start
	}
	if closer, ok := node.AttributeString(closerAttribute); ok {
		last, b.closed = closer.(int)
	}
	b.start, b.end = lineStart(text, min(first, len(text))), lineEnd(text, min(last, len(text)))
	if b.kind == fencedBlock {
		b.fenceAt = b.start + until(text[b.start:], "`~")
		b.fence = text[b.fenceAt:][:run(text[b.fenceAt:], text[b.fenceAt:b.fenceAt+1])]
	}
	return b
}

// code returns the content of a block of code; every line ends in a newline.
func (b block) code(text string) string {
	var code strings.Builder
	for _, line := range b.lines {
		code.WriteString(strings.Repeat(" ", line.Padding))
		code.WriteString(text[line.Start:lineEnd(text, line.Start)])
		code.WriteByte('\n')
	}
	return code.String()
}

// closer returns the line that closes a fence, within its quotes and lists.
func (b block) closer(text string) string { return continuation(text[b.start:b.fenceAt]) + b.fence }

// contentStart returns where a block of prose starts, after the marks of its
// quotes and lists.
func (b block) contentStart(text string) int {
	first := b.lines[0].Start
	return b.start + markers(text[b.start:first+run(text[first:], blanks)])
}

// margin returns what starts a line in the same quotes and lists as a block of prose.
func (b block) margin(text string) string {
	if b.depth == 0 {
		return ""
	}
	return continuation(text[b.start:b.contentStart(text)])
}

// continuation returns the start of a line that stays within the quotes and
// lists that prefix opens.
func continuation(prefix string) string {
	var line strings.Builder
	for i := range len(prefix) {
		switch c := prefix[i]; {
		case c == '>' && !in(byteAt(prefix, i+1), blanks):
			line.WriteString("> ") // or the quote would take a list's first space for its own
		case c == '>' || c == '\t':
			line.WriteByte(c)
		default:
			line.WriteByte(' ')
		}
	}
	return line.String()
}
