package review

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"text/template"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/encoding"
	"github.com/reviewpost/reviewpost/internal/markdown"
)

//go:embed default.tmpl
var defaultLayout string

var defaultTemplates = template.Must(template.New("").Option("missingkey=zero").Funcs(new(renderer).funcs()).Parse(defaultLayout))

// A renderer turns untrusted text into Markdown for one pull request.
type renderer struct {
	cfg       *config
	number    int
	style     dedup.MarkerStyle
	redact    func(string) string
	permalink func(commit, path string, start, end int) string
	templates *template.Template

	// inert remembers defused text, since fitting a page renders it several times.
	inert map[string]string

	openings map[openingID]opening
}

func (r *renderer) bind() error {
	t, err := r.cfg.templates.Clone()
	if err != nil {
		return err
	}
	r.templates, r.inert, r.openings = t.Funcs(r.funcs()), map[string]string{}, map[openingID]opening{}
	return nil
}

var unsafeWhenHidden = regexp.MustCompile(`[^\w :=.,/-]`)

func (r *renderer) funcs() template.FuncMap {
	return template.FuncMap{
		"text":   r.text,
		"line":   r.line,
		"escape": r.escape,
		"code":   markdown.CodeSpan,
		"hidden": func(text string) string { return r.style.Hide(unsafeWhenHidden.ReplaceAllString(text, "_")) },
		"link":   link,
		"lines":  func(text string) []string { return strings.Split(text, "\n") },
		"count":  count,
		"upper":  strings.ToUpper,
		"add": func(numbers ...int) (sum int) {
			for _, n := range numbers {
				sum += n
			}
			return sum
		},
	}
}

func (r *renderer) folded(s string) string {
	if r.cfg.ascii {
		return encoding.FoldMarkdown(s)
	}
	return s
}

func (r *renderer) text(s string) string {
	inert, ok := r.inert[s]
	if !ok {
		inert = strings.TrimRight(markdown.Defuse(r.folded(s), r.cfg.policy), "\n")
		r.inert[s] = inert
	}
	return inert
}

// textWithin cuts before defusing, which spares the work on the rest, and again
// after, since defusing adds bytes.
func (r *renderer) textWithin(s string, limit int) (inert string, cut bool) {
	inert = r.text(markdown.Cut(s, limit))
	return markdown.Cut(inert, limit), max(len(s), len(inert)) > limit
}

func (r *renderer) line(s string) string { return markdown.DefuseLine(r.folded(s), r.cfg.policy) }

func (r *renderer) escape(s string) string { return markdown.Escape(r.folded(s)) }

// rule links a rule to its help page. The link is defused like any other in a
// finding, since it could be the address of an issue.
func (r *renderer) rule(name, help string) string {
	if help == "" {
		return markdown.CodeSpan(name)
	}
	label := markdown.CodeSpan(name)
	if label == "" {
		label = "help"
	}
	return strings.TrimSpace(r.text(link(label, help)))
}

var addressEscaper = strings.NewReplacer("@", "%40", "(", "%28", ")", "%29", " ", "%20", "<", "%3C", ">", "%3E", "`", "%60", `\`, "%5C", "|", "%7C", "\n", "", "\r", "")

func link(label, address string) string {
	if address == "" {
		return label
	}
	return "[" + label + "](" + addressEscaper.Replace(address) + ")"
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// A templateData is what one of the named templates takes.
type templateData interface {
	FindingView | []FindingView | SummaryView | NoteView | AnnouncementView | ReplyView | ClosedView
}

func execute[T templateData](p *planner, name string, data T) string {
	var b strings.Builder
	if err := p.render.templates.ExecuteTemplate(&b, name, data); err != nil && p.err == nil {
		p.err = &Error{Reason: ReasonInvalidArgument, Err: err}
	}
	return p.render.redact(strings.TrimRight(strings.TrimLeft(b.String(), "\n"), " \t\n"))
}

// mark ends text with our marker.
func (p *planner) mark(text string, st stamp) string {
	st.Text = fingerprint(text)
	data, _ := json.Marshal(st) // a stamp holds nothing that can fail
	return dedup.Mark(text, dedup.Marker{Bot: p.bot, Data: data}, p.render.style)
}

// seal is mark for a body that is to be sent, whatever a template made of it.
func (p *planner) seal(text string, st stamp) string {
	body := p.mark(text, st)
	if excess := len(body) - p.caps.MaxBody; excess > 0 {
		return p.mark(markdown.Cut(text, max(0, len(text)-excess)), st)
	}
	return body
}

func markerLine(body string) string {
	body = strings.TrimSpace(body)
	return body[strings.LastIndexByte(body, '\n')+1:]
}
