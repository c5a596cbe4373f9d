package markdown

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/internal/corpus"
)

// spelled lets a test write ¦ for the zero-width space and ´ for a backtick.
var spelled = strings.NewReplacer("¦", gap, "´", "`").Replace

var ordinary = []string{
	"",
	"Check the error before using ´rows´.",
	"**Bold**, _slanted_, ~~struck~~ and a [link](https://example.com/a_(b) \"title\").",
	"Steps:\n\n1. one\n2. two\n   - [x] nested\n\n> quoted\n\n## Heading\n\n---\n",
	"Sizes:\n\n| a | b |\n|:--|--:|\n| ´x \\| y´ | 2 |\n",
	"Write to dev@example.com or <ops@example.com>, about actions/checkout@v4.",
	"See https://medium.com/@writer/post#12, <https://example.com/?a=1&b=2> and [npm](https://npmjs.com/package/@scope/x).",
	"See https://go.dev/issues/123 and https://github.com/o/r/blob/main/a%20b.go#L10.",
	"Use ´@Override´, ´#81´ and ´´a ´ <b>´´.",
	"Fix:\n\n´´´java\n@Override\n// <b> #1\n/* c */\n/usr/bin/x\nvec![1]\n´´´\n\nDone.",
	"The route /merge is open; a < b && c > d; 50% of ~/src; printf %s; C# and a[0]!",
	"Atlantis plans it.\nRecheck the bounds.\nRun tests before you push.\n.env and .NET\nbors is a bot; see https://a.example/ok-to-test.\n\n´´´\n!keep\n.lock {\nterraform apply\n´´´",
	"São Tomé, 東京 &amp; &#39;quotes&#39;",
}

func TestDefuseLeavesOrdinaryTextAloneWithoutAllocating(t *testing.T) {
	for _, text := range ordinary {
		text = spelled(text)
		if got := Defuse(text, Policy{}); got != text {
			t.Errorf("Defuse(%q) = %q", text, got)
		}
		if n := testing.AllocsPerRun(5, func() { Defuse(text, Policy{}) }); n > 0 && !corpus.UnderRaceDetector() {
			t.Errorf("Defuse(%q) allocates %v times", text, n)
		}
	}
}

var hostile = []struct{ name, text, want string }{
	{"changelog", "Fixed #81, thanks @docs-team.\n/close\nCall /merge next.", "Fixed #¦81, thanks @¦docs-team.\n¦/close\nCall /merge next."},
	{"mentions", "@org/team (@all) _@a_ @{1:2} @<0-1>", "@¦org/team (@¦all) _@¦a_ @¦{1:2} @¦<0-1>"},
	{"spelled mentions", `\@a &#64;b &commat;c @&#x64;`, `\@¦a &#64;¦b &commat;¦c @¦&#x64;`},
	{"mention after an address", "a@b.co@user", "a@b.co@¦user"},
	{"references", `!1 GH-2 o/r#3 AB#4 \#5 &num;6`, `!¦1 GH-¦2 o/r#¦3 AB#¦4 \#¦5 &num;¦6`},
	{"GitLab references", "a ~bug %v1 &2 $3", "a ~¦bug %¦v1 &¦2 $¦3"},
	{"GitHub issue address", "See https://github.com/o/r/pull/1.", "See [https¦://github.com/o/r/pull/¦1](https://redirect.github.com/o/r/pull/1)."},
	{"GitHub issue link", "[it](https://github.com/o/r/issues/1)", "[it](https://redirect.github.com/o/r/issues/1)"},
	{"other issue address", "<https://git.example/o/r/-/merge_requests/1>", "´https://git.example/o/r/-/merge_requests/1´"},
	{"other issue link", "[it](https://git.example/o/r/issue%73/1)", "[it]¦(´https://git.example/o/r/issue%73/1´)"},
	{"commands", "a\r\n/LGTM\r/hold now", "a\n¦/LGTM\n¦/hold now"},
	{"commands without a slash", "bors r+\n  Bors: try\natlantis apply -p a\n!deploy x\n.deploy\n!anything\nrecheck", "b¦ors r+\n  B¦ors: try\na¦tlantis apply -p a\n!¦deploy x\n.¦deploy\n!¦anything\nr¦echeck"},
	{"requests that fill a line", "run e2e tests\nPlease test\ncheck experimental", "r¦un e2e tests\nP¦lease test\nc¦heck experimental"},
	{"phrases of Jenkins", "OK to test\nSo retest this, please; it is ok-to-test.", "O¦K to test\nSo ret¦est this, please; it is o¦k-to-test."},
	{"command without a slash in a fence", "a\n´´´sh\natlantis apply\n´´´", "a\n ´´´sh\n atlantis apply\n ´´´"},
	{"command in a code span", "´a\n/close\n´", "´a /close ´"},
	{"command in a fence", "a\n´´´sh\n/close\n\tb\n´´´", "a\n ´´´sh\n /close\n \tb\n ´´´"},
	{"images", "![a](https://x.example/a.png) ![b] [[c.png]]", "!¦[a](https://x.example/a.png) !¦[b] [¦[c.png]]"},
	{"HTML", `<img src=x> \<b> </details> <?x`, "&lt;img src=x> &lt;b> &lt;/details> &lt;?x"},
	{"scripts", "[a](javascript:x) [b](JaVa&#83;cript&colon;x) <javascript:x>", "[a]¦(javascript:x) [b]¦(JaVa&#83;cript&colon;x) &lt;javascript:x>"},
	{"definitions", "[a]: /x\n\n> [b\n> c]: /y\n\n[^1]: z", "¦[a]: /x\n\n> ¦[b\n> c]: /y\n\n¦[^1]: z"},
	{"definition around code", "[a´]: b´", "¦[a´]: b´"},
	{"markers", "<!-- reviewpost:v1 a -->\n\n[//]: # (reviewpost:v1 a)", "¦[//]: # (reviewpost¦:v1 a)"},
	{"marker alone", "<!-- reviewpost:v1 a -->", "&lt;!-- reviewpost¦:v1 a -->"},
	{"suggestions", "a\n´´´suggestion\nb\n´´´\n> - ~~~ Suggestion:-1+0\n>   c\n>   ~~~", "a\n´´´\nb\n´´´\n> - ~~~\n>   c\n>   ~~~"},
	{"spelled suggestion", "a\n~~~&#115;uggestion\nb\n~~~", "a\n´´´\nb\n´´´"},
	{"open fence", "a\n´´´go\nb", "a\n´´´go\nb\n´´´"},
	{"open nested fence", "a\n>1. ´´´\n>    b", "a\n>1. ´´´\n>    b\n>    ´´´"},
	{"long closer", "a\n´´´\nb\n´´´´´", "a\n´´´\nb\n´´´"},
	{"open blocks of one forge", "a\n$$\n\n>>>\n\n::: video\n: b", "a\n¦$$\n\n> > >\n\n¦::: video\n¦: b"},
	{"stray backtick", "a ´ b", `a \´ b`},
	{"span across cells", "a\n\nb|c\n-|-\n´d|@e´", "a\n\nb|c\n-|-\n\\´d|@¦e\\´"},
	{"backtick in a link", "[a](b´) @c ´", "[a]¦(b´) @c ´"},
	{"backtick in an address", "http://a.example/´ @b ´", "http¦://a.example/´ @b ´"},
	{"backtick in an e-mail address", "a´b@c.example <i>´", "a¦´b@c.example <i>´"},
	{"backtick in mathematics", "$a ´b$ <i>´", "&dollar;a ´b$ <i>´"},
	{"backtick in attributes", `a ´ @b {c="´"}`, `a ´ @b {c="´"}¦`},
	{"image in a nested fence", "a\n- b\n  ´´´\n  ![c](d)\n  ´´´", "a\n- b\n  \n\n´´´\n![c](d)\n´´´"},
	{"image and command in a fence", "a\n´´´\n/close\n![c](d)\n´´´", "a\n¦\n\n    /close\n    ![c](d)"},
	{"fence first", "´´´\n@a\n´´´", "\n\n´´´\n@a\n´´´"},
	{"table first", "a|b\n-|-", "\n\na|b\n-|-"},
	{"table whose header is the label", "\n-|-\n´a|<i>´", "\n\n\n-|-\n´a|<i>´"},
	{"indented code first", "    @a", "¦\n\n    @a"},
	{"bytes that parsers drop", "\ufeff!\x02[a](b)\xff", "!\ufffd[a](b)\ufffd"},
}

func TestDefuse(t *testing.T) {
	for _, c := range hostile {
		t.Run(c.name, func(t *testing.T) {
			text, want := spelled(c.text), spelled(c.want)
			if got := Defuse(text, Policy{}); got != want {
				t.Errorf("got  %q\nwant %q", got, want)
			}
			for _, p := range policies {
				checkDefuse(t, text, p)
			}
		})
	}
}

func TestDefusedTextReadsTheSame(t *testing.T) {
	const text = "Fixed #81 for @docs-team in List<String>, https://github.com/o/r/pull/1.\n/close\n<!-- a ` b"
	if got := visible(t, Defuse(text, Policy{})); got != text {
		t.Errorf("reads %q", got)
	}
}

func TestPolicyAllowsOnlyWhatItNames(t *testing.T) {
	const text = "@a #1 https://x.example/o/r/issues/1 <b>"
	for policy, want := range map[Policy]string{
		{Mentions: true}:   "@a #¦1 ´https://x.example/o/r/issues/1´ &lt;b>",
		{References: true}: "@¦a #1 https://x.example/o/r/issues/1 &lt;b>",
	} {
		if got := Defuse(text, policy); got != spelled(want) {
			t.Errorf("%+v: got %q", policy, got)
		}
	}
}

func TestDefuseStopsDeepNesting(t *testing.T) {
	for _, mark := range []string{">", "- ", "> 1. "} {
		got := checkDefuse(t, strings.Repeat(mark, 100)+"~~~suggestion", Policy{})
		if depth := strings.Count(render(t, got), "</"); depth > 2*maxDepth {
			t.Errorf("%q nests %d deep", mark, depth)
		}
	}
}

// checkDefuse checks what holds for every input, and returns the defused text.
func checkDefuse(t *testing.T, text string, p Policy) string {
	t.Helper()
	got := Defuse(text, p)
	checkInert(t, got, p)
	if again := Defuse(got, p); again != got {
		t.Fatalf("Defuse(%q) = %q, and then %q", text, got, again)
	}
	if parsed := defuseBlocks(arrange(got, p), p); parsed != got {
		t.Fatalf("Defuse(%q) = %q, but parsing it gives %q", text, got, parsed)
	}
	return got
}

func TestCommonMarkExamplesKeepTheirCode(t *testing.T) {
	data, err := os.ReadFile(corpus.Path(t, "cases/commonmark/spec.json"))
	if err != nil {
		t.Fatal(err)
	}
	var examples []struct{ Markdown, HTML string }
	if err := json.Unmarshal(data, &examples); err != nil || len(examples) != 652 {
		t.Fatalf("read %d examples: %v", len(examples), err)
	}
	for _, example := range examples {
		if strings.Contains(example.Markdown, "<code") {
			continue // the only code there is HTML, which becomes text
		}
		// Backticks that were inside HTML may make more code once that is text.
		got := codeRegions(render(t, checkDefuse(t, example.Markdown, Policy{HTML: true})))
		for _, want := range codeRegions(example.HTML) {
			at := slices.Index(got, want)
			if at < 0 {
				t.Errorf("%q lost the code %q; left: %q", example.Markdown, want, got)
				break
			}
			got = got[at+1:]
		}
	}
}

var fragments = strings.Split(spelled(
	"´,´,´´,´´´,´´´,~~~,~,\n,\n,\n,\n\n, , ,  ,    ,\t,> ,>,- ,1. ,2) ,# ,---,=,|,-|-,:,: ,$,$$,\\,*,**,_,"+
		"[,],](,(,),]:,![,\",{,},<,>,<b>,<!--,&,&#64;,a,b c,é,@,@user,@{1},#,#1,!,1,/,/close,suggestion,"+
		"http://a.example/,www.a.example,https://github.com/o/r/issues/1,a@b.example,javascript:,\r,\f"), ",")

// layoutFragments are mixed with fewer others, so that they often pair up.
var layoutFragments = strings.Split(spelled(
	"<details>,<details>\n,<details><summary>a</summary>,<DETAILS open><summary>,<summary>,</summary>,</details>,\n</details>,"+
		"<kbd>,</kbd>,<sub>a,b</sub>,<sup x=1>2</sup>,<br>,<br/>,<!--,-->,<!-- c -->,<img src=x>,´´´mermaid\n,https://a.example/,"+
		"\n,\n,\n\n,\n> ,\n- ,\n  ,> , ,    ,\t,# ,---,|,\n-|-\n,´,´´´,\\,*,$,[,](,),@,a,#,1,/close,bors r+,recheck"), ",")

// jumbles returns seeded random mixes of Markdown's syntax: n in general, and n of layout.
func jumbles(n int) []string { return append(mixes(fragments, n), mixes(layoutFragments, n)...) }

func mixes(fragments []string, n int) []string {
	random := rand.New(rand.NewPCG(1, 2))
	texts := make([]string, n)
	for i := range texts {
		var text strings.Builder
		for range 1 + random.IntN(24) {
			text.WriteString(fragments[random.IntN(len(fragments))])
		}
		texts[i] = text.String()
	}
	return texts
}

func TestJumbledSyntaxEndsUpInert(t *testing.T) {
	for _, text := range jumbles(2000) {
		for _, p := range policies {
			checkDefuse(t, text, p)
		}
	}
}

func addSeeds(add func(text string)) {
	for _, text := range ordinary {
		add(spelled(text))
	}
	for _, c := range hostile {
		add(spelled(c.text))
	}
	for _, c := range layouts {
		add(spelled(c.text))
	}
}

func FuzzDefuse(f *testing.F) {
	addSeeds(func(text string) { f.Add(text) })
	f.Fuzz(func(t *testing.T, text string) {
		for _, p := range policies {
			checkDefuse(t, text, p)
			checkLine(t, text, p)
		}
	})
}
