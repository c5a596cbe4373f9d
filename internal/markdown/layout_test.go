package markdown

import (
	"cmp"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/internal/corpus"
)

// layouts gives the result where the forge renders HTML and, if it differs, where
// it does not.
var layouts = []struct{ name, text, html, plain string }{
	{
		"fold", "a\n\n<details open>\n<summary>Why</summary>\n\nb\n\n</details>\n\nc",
		"a\n\n<details><summary>Why</summary>\n\nb\n\n</details>\n\nc", "a\n\nWhy\n\nb\n\n\n\nc",
	},
	{
		"fold on one line", "a <details><summary><b>Why</b></summary>´<i>´</details> c",
		"a \n\n<details><summary>Why</summary>\n\n´<i>´\n\n</details>\n\nc", "a \n\nWhy\n\n´<i>´\n\n\n\nc",
	},
	{
		"fold around a fence and a list", "<details>\n´´´\n<img src=x>\n´´´\n- a\n</details>",
		"\n\n<details>\n\n´´´\n<img src=x>\n´´´\n- a\n</details>", "\n\n´´´\n<img src=x>\n´´´\n- a\n",
	},
	{
		"fold in a quote", "a\n> <details><summary>b</summary>\n> c\n> </details>",
		"a\n> <details><summary>b</summary>\n>\n> c\n> </details>", "a\n> b\n>\n> c\n> ",
	},
	{
		"fold left open", "a\n\n<details><summary>b</summary>\n\n´´´\nc",
		"a\n\n<details><summary>b</summary>\n\n´´´\nc\n´´´\n\n</details>", "a\n\nb\n\n´´´\nc\n´´´",
	},
	{
		"summary is not Markdown", "a\n\n<details><summary>´<img src=x> @b´</summary></details>",
		"a\n\n<details><summary>&grave;&lt;img src=x> @¦b&grave;</summary>\n\n</details>", "a\n\n´<img src=x> @b´\n\n",
	},
	{"closer alone", "a\n\n</details>\n\nb", "a\n\n&lt;/details>\n\nb", ""},
	{"closer outside its quote", "a\n> <details>\n\n</details>", "a\n> &lt;details>\n\n&lt;/details>", ""},
	{"inline tags", `<KBD onclick="a">Ctrl</KBD>+<kbd>´C´</kbd>, H<sub>2</sub>O`, "<kbd>Ctrl</kbd>+<kbd>´C´</kbd>, H<sub>2</sub>O", "Ctrl+´C´, H2O"},
	{"power", "2<sup>10</sup> on the 1<sup>st</sup>", "2<sup>10</sup> on the 1<sup>st</sup>", "2^10 on the 1st"},
	{"line breaks", "a<br/>b. <br /> c\n\n<br>\n´<i>´", "a<br>b. <br> c\n\n<br>¦\n´<i>´", "a b.   c\n\n¦\n´<i>´"},
	{"pair across cells", "a\n\nb|c\n-|-\n<sub>d|e</sub>", "a\n\nb|c\n-|-\n&lt;sub>d|e&lt;/sub>", ""},
	{"tags that split a mention", "@<sub>a</sub>", "@¦<sub>a</sub>", "@¦a"},
	{"tags in code", "´<br> <!-- a -->´", "´<br> <!-- a -->´", ""},

	{"comment", "a <!-- b --> c<!-- d -->", "a c¦", ""},
	{"comment of several paragraphs", "<!-- a\n\n´´´\nb\n´´´\n-->\nc", "c", ""},
	{"comment that ends a list", "a\n- b\n\n<!-- -->\n\n    c", "a\n- b\n\n¦\n\n    c", ""},
	{"comment that splits syntax", "@<!-- -->a #<!-- -->1\n<!-- -->/close\n~~<!-- -->~suggestion", "@¦a #¦1\n¦/close\n~~¦~suggestion", ""},
	{"comment that splits a marker", "a <!<!-- -->-- reviewpost<!-- -->:v1 b -->", "a &lt;!¦-- reviewpost¦:v1 b -->", ""},
	{"open comment before an arrow in code", "<!-- a\n\n´´´\nb --> c\n´´´", "&lt;!-- a\n\n´´´\nb --> c\n´´´", ""},
}

func TestLayout(t *testing.T) {
	for _, c := range layouts {
		t.Run(c.name, func(t *testing.T) {
			for p, want := range map[Policy]string{{HTML: true}: c.html, {}: cmp.Or(c.plain, c.html)} {
				got := checkDefuse(t, spelled(c.text), p)
				if got != spelled(want) {
					t.Errorf("%+v:\n got %q\nwant %q", p, got, spelled(want))
				}
				for limit := range len(got) {
					checkCut(t, got, limit, p)
				}
			}
		})
	}
}

func TestTalkOfTagsKeepsItsWords(t *testing.T) {
	for _, text := range []string{
		"the <details> element is never closed",
		"<details> is opened here, so add </details>",
		"Wrap it in <details> and </details>, with a <summary>.",
		"Replace <br> with a margin, and drop the last <br>.",
		`It splits on "<br>"`,
		"A <sub> is closed by </sub>, not by </sup>",
		"Write <summary>Gets the name.</summary> above it",
		"<br>",
		"<!-- TODO: remove before release -->",
		"Remove the <!-- prettier-ignore --> comment",
		"It opens with <!-- but never reaches -->",
	} {
		for _, p := range policies {
			for _, got := range []string{checkDefuse(t, text, p), DefuseLine(text, p)} {
				if reads := visible(t, got); reads != text {
					t.Errorf("%q reads %q", text, reads)
				}
			}
		}
	}
}

func TestLayoutOnOneLine(t *testing.T) {
	const text = "<details><summary>Press</summary>\n<kbd>C</kbd><br>now <!-- a --></details>"
	for p, want := range map[Policy]string{{HTML: true}: "Press <kbd>C</kbd> now ¦", {}: "Press C now ¦"} {
		if got := strings.Join(strings.Fields(DefuseLine(text, p)), " "); got != spelled(want) {
			t.Errorf("%+v: got %q", p, got)
		}
	}
}

func TestDeepLayoutBecomesText(t *testing.T) {
	text := strings.Repeat("<details>\n", 50) + strings.Repeat("<sub>", 50) + "a" + strings.Repeat("</sub>", 50) + strings.Repeat("\n</details>", 50)
	got := checkDefuse(t, text, Policy{HTML: true})
	if folds, subs := strings.Count(got, "<details>"), strings.Count(got, "<sub>"); folds != maxNesting || subs != maxNesting {
		t.Errorf("kept %d folds and %d subscripts", folds, subs)
	}
}

func TestOnlyAPlainDiagramKeepsItsLabel(t *testing.T) {
	for code, plain := range map[string]bool{
		"flowchart LR\n  A[src/a.go<br/>builds the image] <--> B{#quot;ok#quot;?}\n  style A fill:#f9f,stroke:#333;": true,
		"sequenceDiagram\n  %% a remark\n  A->>B: click the link":                                                    true,
		"classDiagram\n  A <|-- B\n  <<interface>> A":                                                                true,
		"flowchart LR\n  link --> details":                                                                           true,

		"flowchart LR\n  A[https://a.example]":               false,
		"flowchart LR\n  A[<img src='/a.png'>]":              false,
		"flowchart LR\n  A[#60;img src=a#62;]":               false,
		"flowchart LR\n  A@{ img: \"/a.png\" }":              false,
		"flowchart LR\n  A[\"![a](/a.png)\"]":                false,
		"flowchart LR; A; click A \"/a\"":                    false,
		"flowchart LR\n  style A background:URL(/a.png)":     false,
		"flowchart LR\n  style A background:\\75rl(/a.png)":  false,
		"%%{init: {'theme': 'dark'}}%%\nflowchart LR":        false,
		"---\nconfig:\n  theme: dark\n---\nflowchart LR":     false,
		"sequenceDiagram\n  properties A: {\"icon\":\"/a\"}": false,
	} {
		fence := Fence("mermaid", code)
		for _, text := range []string{fence, indent(fence, "> ")} {
			page := render(t, Defuse(text, Policy{}))
			if strings.Contains(page, "language-mermaid") != plain || codeRegions(page)[0] != code+"\n" {
				t.Errorf("%q renders as %s", text, page)
			}
		}
	}
}

func TestPublicCommentsKeepTheirFolds(t *testing.T) {
	data, err := os.ReadFile(corpus.Path(t, "cases/dedup/pairs.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	bodies := map[string]bool{}
	for line := range strings.Lines(string(data)) {
		var pair struct{ A, B struct{ Body string } }
		if err := json.Unmarshal([]byte(line), &pair); err != nil {
			t.Fatal(err)
		}
		bodies[pair.A.Body], bodies[pair.B.Body] = true, true
	}
	folds := 0
	for body := range bodies {
		want := strings.Count(render(t, body), "<details")
		checkDefuse(t, body, Policy{})
		if got := render(t, checkDefuse(t, body, Policy{HTML: true})); strings.Count(got, "<details") != want {
			t.Errorf("%q has %d folds, but renders as %s", body, want, got)
		}
		folds += want
	}
	if t.Logf("%d folds in %d comments", folds, len(bodies)); folds == 0 {
		t.Error("the comments hold no fold")
	}
}
