package markdown_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/reviewpost/reviewpost/internal/markdown"
	"github.com/reviewpost/reviewpost/internal/realgitea"
)

func TestMain(m *testing.M) { realgitea.Main(m) }

// findings have ´ for a backtick and § for the address of an image. Each lists
// the layout that a reader must get.
var findings = []struct{ text, layout string }{
	{"Press <kbd>Ctrl</kbd>+<kbd>C</kbd>.<br>H<sub>2</sub>O, 2<sup>10</sup>. <!-- unseen -->", "kbd kbd br sub sup"},
	{"<details open>\n<summary><b>Why</b></summary>\n- a\n- b\n</details>\nAfter the fold.", "details summary"},
	{"> <details><summary>Quoted</summary>a</details>\n\n- <details><summary>Listed</summary>b</details>", "details summary details summary"},
	{"´´´mermaid\nflowchart LR\n  A[parse<br/>input] --> B[post]\n´´´", "iframe"},
	{"The <details> element is never closed.", ""},
	{"<details><summary>Left open</summary>\n\n´´´\na", "details summary"},
	{"</details>\n\n</details></div> <!-- left open", ""},
	{"![a](§) <img src=§> <video src=§ autoplay></video> [[§]] !<!-- -->[a](§)", ""},
	{"<details>\n´<img src=§>´\n</details>\n\n<br>\n´<img src=§>´", "details br br"}, // Gitea breaks at each newline too
	{"<details><summary>´<img src=§>´ \\<img src=§></summary>a</details>", "details summary"},
	{`<sub style="background:url(§)">a</sub> <kbd hidden="">b</kbd>`, "sub kbd"},
	{"´´´mermaid\nflowchart LR\n  A[<img src='§'>]\n´´´", ""},
	{"´´´mermaid\nflowchart LR\n  A@{ img: \"§\" }\n´´´", ""},
}

// A rendering is what the browser made of one comment.
type rendering struct {
	Layout     string // the elements inside the outer fold that Markdown has no syntax for
	Attributes int    // on them
	Text       string
	NextInFold bool // the paragraph after the finding is in the outer fold alone, and can be seen
	EndSeen    bool // the paragraph after that fold is in none, and can be seen
}

const inspection = `(async () => {
	const all = (root, query) => [...root.querySelectorAll(query)];
	const pause = ms => new Promise(done => setTimeout(done, ms));
	const drawing = () => all(document, 'code.language-mermaid').some(code => code.checkVisibility());
	const comments = all(document, '.timeline-item.comment:not(.first) .render-content');
	for (const comment of comments) comment.querySelector('details').open = true;
	for (let i = 0; i < 100 && drawing(); i++) await pause(200);
	await pause(1000); // for images to be asked for
	return comments.map(comment => {
		const outer = comment.querySelector('details');
		const layout = all(outer, 'details, summary, br, kbd, sub, sup, iframe, img, video, audio').slice(1);
		const shownIn = (text, fold) => all(comment, 'p').some(p => p.textContent == text && p.checkVisibility() && p.closest('details') == fold);
		return {
			Layout: layout.map(e => e.localName).join(' '),
			Attributes: layout.filter(e => e.localName != 'iframe').flatMap(e => [...e.attributes]).length,
			Text: comment.textContent,
			NextInFold: shownIn('The next finding.', outer),
			EndSeen: shownIn('The end.', null),
		};
	});
})()`

// show posts each text inside a fold, as a summary does, and looks at the page.
func show(t *testing.T, b *browser, texts []string) []rendering {
	t.Helper()
	pr := realgitea.NewPullRequest(t, realgitea.Files{"a": "a\n"}, realgitea.Files{"a": "b\n"})
	for _, text := range texts {
		_, err := pr.Comment(t.Context(), realgitea.Bot, "<details><summary>Findings</summary>\n\n**High:** "+text+"\n\nThe next finding.\n\n</details>\n\nThe end.")
		check(t, err)
	}
	var page []rendering
	check(t, json.Unmarshal(b.inspect(pr.URL, inspection), &page))
	if len(page) != len(texts) {
		t.Fatalf("the page shows %d of %d comments", len(page), len(texts))
	}
	return page
}

// With -artifacts, this test leaves a screenshot.
func TestNothingLoadsOrHidesInABrowser(t *testing.T) {
	realgitea.Shared(t)
	b := startBrowser(t)
	var loads atomic.Int32
	images := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { loads.Add(1) }))
	defer images.Close()

	var raw, defused []string
	for _, f := range findings {
		text := strings.NewReplacer("´", "`", "§", images.URL+"/a.png").Replace(f.text)
		raw, defused = append(raw, "\n\n"+text), append(defused, markdown.Defuse(text, markdown.Policy{HTML: true}))
	}
	long := markdown.Defuse("<details><summary>Cut</summary>\n\n<sub>"+strings.Repeat("word ", 99)+"end</sub>\n\n</details>", markdown.Policy{HTML: true})

	for i, got := range show(t, b, append(defused, markdown.Cut(long, 100))) {
		want := "details summary sub"
		if i < len(findings) {
			want = findings[i].layout
		}
		if got.Layout != want || got.Attributes > 0 || strings.Contains(got.Text, "unseen") || !got.NextInFold || !got.EndSeen {
			t.Errorf("want the layout %q, and nothing hidden; got %+v", want, got)
		}
	}
	check(t, os.WriteFile(filepath.Join(t.ArtifactDir(), "defused.png"), b.screenshot(), 0o600))
	if n := loads.Load(); n > 0 {
		t.Errorf("defused text made %d requests", n)
	}

	// The same findings as they were written show that these checks can fail.
	page := show(t, b, raw)
	hides := slices.ContainsFunc(page, func(r rendering) bool { return !r.NextInFold })
	if loads.Load() == 0 || !hides {
		t.Errorf("raw text made %d requests; it hid what follows: %v", loads.Load(), hides)
	}
}
