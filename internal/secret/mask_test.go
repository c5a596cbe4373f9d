package secret

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/internal/corpus"
)

const (
	upper = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
	alnum = upper + "abcdefghijklmnopqrstuvwxyz0189"
	hex   = "0123456789abcdef"
)

// random returns n seeded characters of an alphabet, so that no key stands in this file.
func random(alphabet string, n int) string {
	source := rand.New(rand.NewPCG(uint64(n), uint64(len(alphabet))))
	text := make([]byte, n)
	for i := range text {
		text[i] = alphabet[source.IntN(len(alphabet))]
	}
	return string(text)
}

// keys holds a made-up key of each shape, after the part of it that stays.
var keys = [][2]string{
	{"", "ghp_" + random(alnum, 36)},
	{"", "ghs_" + random(alnum, 36)},
	{"", "github_pat_" + random(alnum, 22) + "_" + random(alnum, 59)},
	{"", "glpat-" + random(alnum, 20)},
	{"", "glpat-" + random(alnum, 40) + ".01." + random(hex, 9)},
	{"", "ATATT3" + random(alnum, 177) + "=" + random(upper, 8)},
	{"", "ATBB" + random(alnum, 32)},
	{"", "AKIA" + random(upper, 16)},
	{"aws_secret_access_key = ", random(alnum+"/+", 40)},
	{`"SecretAccessKey": "`, "/" + random(alnum, 39)},
	{"", "AIza" + random(alnum, 35)},
	{"", "GOCSPX-" + random(alnum, 28)},
	{"", "ya29." + random(alnum, 100)},
	{"AccountName=a;AccountKey=", random(alnum+"/+", 86) + "=="},
	{"https://a.example/b?sv=1&sig=", random(alnum, 43) + "%3D"},
	{"", "abc8Q~" + random(alnum, 34)},
	{"", random(alnum, 52) + "JQQJ99" + random(alnum, 26)},
	{"", "dop_v1_" + random(hex, 64)},
	{"", "hvs." + random(alnum, 95)},
	{"", "sk-ant-api03-" + random(alnum, 93) + "AA"},
	{"", "sk-proj-" + random(alnum+"_-", 156)},
	{"", "sk-" + random(alnum, 48)},
	{"", "hf_" + random(alnum, 34)},
	{"", "npm_" + random(alnum, 36)},
	{"", "pypi-AgE" + random(alnum, 150)},
	{"", "rubygems_" + random(hex, 48)},
	{"", "dckr_pat_" + random(alnum, 27)},
	{"", "xoxb-" + random("123", 12) + "-" + random("456", 13) + "-" + random(alnum, 24)},
	{"https://hooks.slack.com/services/", random(upper, 9) + "/" + random(upper, 11) + "/" + random(alnum, 24)},
	{"https://discord.com/api/webhooks/1/", random(alnum, 68)},
	{"", "sk_live_" + random(alnum, 24)},
	{"", "whsec_" + random(alnum, 32)},
	{"", "SG." + random(alnum, 22) + "." + random(alnum, 43)},
	{"", "shpat_" + random(hex, 32)},
	{"", "GR1348941" + random(alnum, 20)},
	{"", "CCIPAT_" + random(alnum, 22) + "_" + random(hex, 40)},
	{"", "bkua_" + random(hex, 40)},
	{"", "squ_" + random(hex, 40)},
	{"", "LTAI" + random(alnum, 20)},
	{"", "dapi" + random(hex, 32)},
	{"", "pul-" + random(hex, 40)},
	{"", "nfp_" + random(alnum, 36)},
	{"", "pscale_tkn_" + random(alnum, 43)},
	{"", "tskey-auth-" + random(alnum, 12) + "-" + random(alnum, 32)},
	{"", "dp.st.prd." + random(alnum, 43)},
	{"", "gsk_" + random(alnum, 52)},
	{"", "xai-" + random(alnum, 80)},
	{"", "lsv2_pt_" + random(hex, 32) + "_" + random(hex, 10)},
	{"", "AKCp" + random(alnum, 69)},
	{"", "oy2" + random(hex, 43)},
	{"", "lin_api_" + random(alnum, 40)},
	{"", "figd_" + random(alnum, 40)},
	{"", "glsa_" + random(alnum, 32) + "_" + random(hex, 8)},
	{"", "sntrys_eyJ" + random(alnum, 90)},
	{"", "PMAK-" + random(hex, 24) + "-" + random(hex, 34)},
	{"", "sq0atp-" + random(alnum, 22)},
	{"123456789:", "AA" + random(alnum, 33)},
	{"Authorization: Bearer ", random(alnum, 40)},
	{`"authorization": "Basic `, random(alnum, 27) + "="},
	{"", "eyJ" + random(alnum, 33) + ".eyJ" + random(alnum, 60) + "." + random(alnum, 43)},
	{"", "AGE-SECRET-KEY-1" + random(upper, 58)},
}

func TestKnownShapesAreMaskedInProseAndCode(t *testing.T) {
	m := NewMasker()
	for _, key := range keys {
		for _, around := range []string{"§", "Rotate §, then § too", "a\n```\nk = \"§\"\n```", "`§`", "X=§\nY=§", "| § |"} {
			text, want := strings.ReplaceAll(around, "§", key[0]+key[1]), strings.ReplaceAll(around, "§", key[0]+Redacted)
			if got := m.Mask(text); got != want {
				t.Errorf("Mask(%q) = %q", text, got)
			}
		}
	}
}

func TestMarkdownEscapesHideNoSecret(t *testing.T) {
	m := NewMasker("*p[a]ss_")
	for _, escaped := range []string{"sk-proj-" + random(alnum, 20) + `\_\_` + random(alnum, 30), `ghp\_` + random(alnum, 36), `\*p\[a\]ss\_`} {
		if got, want := m.Mask(`\<a\> `+escaped+` \_b`), `\<a\> `+Redacted+` \_b`; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestNoHintHidesAnother(t *testing.T) {
	for long := range loadCatalog().shapeOf {
		for short := range loadCatalog().shapeOf {
			if long != short && strings.HasSuffix(long, short) {
				t.Errorf("%q ends in %q", long, short)
			}
		}
	}
}

func TestPrivateKeysKeepTheirFrame(t *testing.T) {
	frame := strings.NewReplacer("BEGIN", "-----BEGIN RSA PRIVATE"+" KEY-----", "END", "-----END RSA PRIVATE"+" KEY-----")
	body := strings.NewReplacer("LONG", random(alnum+"/+", 64), "SHORT", random(alnum, 6)+"==")
	for text, want := range map[string]string{
		"```\nBEGIN\nLONG\nLONG\nSHORT\nEND\n```":      "```\nBEGIN\n§\n§\n§\nEND\n```",
		"> BEGIN\r\n> LONG\r\n> SHORT\r\n> END":        "> BEGIN\r\n> §\r\n> §\r\n> END",
		`"BEGIN\nLONG\nLONG\nSHORT\nEND\n"`:            `"BEGIN\n§\nEND\n"`,
		"BEGIN LONG SHORT END":                         "BEGIN § END",
		"BEGIN\nProc-Type: 4,ENCRYPTED\n\nLONG\nEND":   "BEGIN\nProc-Type: 4,ENCRYPTED\n\n§\nEND",
		"```\nBEGIN\nLONG\n```\nMove it out.":          "```\nBEGIN\n§\n```\nMove it out.",
		"BEGIN\nLONG\nis cut short":                    "BEGIN\n§\nis cut short",
		"Look for `BEGIN` and `END`, or BEGIN and END": "Look for `BEGIN` and `END`, or BEGIN and END",
	} {
		if got := NewMasker().Mask(body.Replace(frame.Replace(text))); got != strings.ReplaceAll(frame.Replace(want), "§", Redacted) {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestPasswordsInAddresses(t *testing.T) {
	for _, password := range []string{"hunter2", "p@ss#1", "a%2Fb", "postgres"} {
		for _, user := range []string{"app", "", "a@b.example"} {
			if got := NewMasker().Mask("db://" + user + ":" + password + "@host:1/a@b"); got != "db://"+user+":"+Redacted+"@host:1/a@b" {
				t.Errorf("%q became %q", password, got)
			}
		}
	}
}

var ordinary = []string{
	"Tokens start with ghp_, glpat- or sk-ant-, and AWS keys with AKIA.",
	"The task-" + random(hex, 40) + " job, sk-learn, npm_config_cache and ASIA_PACIFIC.",
	"Commit " + random(hex, 40) + " and sha512-" + random(alnum, 86) + "==",
	"db://user:password@host db://u:${PASS}@h db://u:$PASS@h db://u:<pw>@h db://%s:%s@h db://u:***@h db://u:{pw}@h",
	"https://a.example:8080/@me, https://a.example:1?to=a@b.example and ssh://git@host:22/a",
}

func TestOrdinaryTextIsUntouched(t *testing.T) {
	m := NewMasker("", " ", "the", "listed value")
	for _, text := range ordinary {
		if got := m.Mask(text); got != text {
			t.Errorf("Mask(%q) = %q", text, got)
		}
	}
	if n := testing.AllocsPerRun(5, func() { m.Mask("Check the error before using `rows`.") }); n > 0 {
		t.Errorf("allocates %v times", n)
	}
}

func TestListedValues(t *testing.T) {
	for _, c := range []struct {
		values     []string
		text, want string
	}{
		{[]string{" hunter2\n"}, "a hunter2, xhunter2x", "a §, x§x"},
		{[]string{"abcd", "cdef", "bcde-long"}, "abcdef abcde-", "§ §e-"},
		{[]string{`a b&"c`}, `a+b%26%22c a%20b&%22c a b&\"c`, "§ § §"},
		{[]string{"'admin'"}, "admin has 'admin'", "admin has '§'"},
		{[]string{"the first long line\nthe second long line"}, "  the first long line\r\n  the second long line", "  §\r\n  §"},
		{[]string{"redacted", "acted] x"}, "redacted x " + Redacted + " x", "§ x § x"},
		{[]string{"hunter2"}, "hunter2AKIA" + random(upper, 16), "§§"},
		// Markdown's structure.
		{[]string{"ab` c"}, "`ab` c`", "`§` §`"},
		{[]string{"hunter2"}, "!hunter2(https://a.example/a.png) [hunter2]", "!§¦(https://a.example/a.png) [¦§]"},
		{[]string{"hunter2"}, "- hunter2: weak\nand hunter2: old", "- §¦: weak\nand §: old"},
	} {
		m := NewMasker(c.values...)
		got := m.Mask(c.text)
		if want := strings.NewReplacer("§", Redacted, "¦", zeroWidthSpace).Replace(c.want); got != want || m.Mask(got) != got {
			t.Errorf("%q in %q: got %q, then %q; want %q", c.values, c.text, got, m.Mask(got), want)
		}
	}
}

func TestOverlappingValuesAreAllMaskedAndNothingElse(t *testing.T) {
	source := rand.New(rand.NewPCG(1, 2))
	word := func(n int) string {
		return strings.Map(func(rune) rune { return rune("xyz"[source.IntN(3)]) }, strings.Repeat(" ", n))
	}
	for range 1000 {
		values, text := []string{word(4), word(4), word(5), word(6), word(7)}, word(60)
		covered := []byte(text)
		for i := range text {
			for _, value := range values {
				if strings.HasPrefix(text[i:], value) {
					copy(covered[i:], strings.Repeat(" ", len(value)))
				}
			}
		}
		got := NewMasker(values...).Mask(text)
		if want := strings.Join(strings.Fields("^"+string(covered)+"$"), Redacted); "^"+got+"$" != want {
			t.Fatalf("%q in %q: got %q, want %q", values, text, got, want)
		}
	}
}

func FuzzMask(f *testing.F) {
	for _, key := range keys {
		f.Add("a `"+key[0]+key[1]+"`\nb", key[1][2:9])
	}
	f.Fuzz(func(t *testing.T, text, value string) {
		m := NewMasker(strings.ReplaceAll(value, zeroWidthSpace, ""))
		got := m.Mask(text)
		if again := m.Mask(got); again != got && strings.ToValidUTF8(value, "") == value {
			t.Fatalf("Mask(%q) = %q, and then %q", text, got, again)
		}
		for _, mark := range []string{"\n", "`"} {
			if strings.Count(got, mark) != strings.Count(text, mark) {
				t.Fatalf("Mask(%q) = %q", text, got)
			}
		}
		Disclosed(text, value)
	})
}

// TestPublicTextIsUntouched masks every string of the public comments and reports.
func TestPublicTextIsUntouched(t *testing.T) {
	m := NewMasker()
	for _, folder := range []string{"dedup", "commonmark", "sarif", "rdjson"} {
		texts := stringsUnder(t, corpus.Path(t, "cases/"+folder))
		size := 0
		for text := range texts {
			size += len(text)
			if got := NewMasker(Disclosed(text, "")...).Mask(m.Mask(text)); got != text {
				t.Errorf("%s: %q became %q", folder, text, got)
			}
		}
		if t.Logf("%s: %d distinct strings, %d bytes", folder, len(texts), size); len(texts) == 0 {
			t.Errorf("%s holds no text", folder)
		}
	}
}

func stringsUnder(t *testing.T, folder string) map[string]bool {
	t.Helper()
	texts := map[string]bool{}
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, _ fs.DirEntry, err error) error {
		if ext := filepath.Ext(name); err != nil || !strings.Contains(ext, "json") && ext != ".sarif" {
			return err
		}
		data, err := os.ReadFile(filepath.Join(folder, name))
		decoder := json.NewDecoder(strings.NewReader(strings.TrimPrefix(string(data), "\ufeff")))
		for token, end := decoder.Token(); end == nil; token, end = decoder.Token() {
			if text, ok := token.(string); ok {
				texts[text] = true
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return texts
}

// BenchmarkMask shows as MB/s whether cost stays linear on awkward input.
func BenchmarkMask(b *testing.B) {
	values := make([]string, 5000)
	for i := range values {
		values[i] = random(alnum, 20+i)[:20]
	}
	for _, input := range []struct{ name, unit string }{
		{"prose", "Check the error from `rows.Close` before you return, or the connection leaks.\n"},
		{"addresses", "See https://example.com/docs/rules/no-unused-vars for what this rule asks of you.\n"},
		{"keys", keys[0][1] + " "},
		{"near misses", "eyJ-sk-://a:"},
		{"key headers", "-----BEGIN PRIVATE" + " KEY-----\n" + random(alnum, 16)},
	} {
		for _, listed := range []int{0, len(values)} {
			for _, size := range []int{1 << 16, 1 << 22} {
				m, text := NewMasker(values[:listed]...), strings.Repeat(input.unit, size/len(input.unit))
				b.Run(fmt.Sprintf("%s/%d values/%d", input.name, listed, size), func(b *testing.B) {
					b.SetBytes(int64(len(text)))
					for b.Loop() {
						m.Mask(text)
					}
				})
			}
		}
	}
}
