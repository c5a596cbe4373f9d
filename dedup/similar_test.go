package dedup_test

import (
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/internal/markdown"
)

type texts struct{ a, b string }

var rewordings = []texts{
	{"The response body is never closed, which leaks the connection.", "Connection leak: nothing closes the body of the response."},
	{"`cart` can be nil here, so reading `cart.Items` panics.", "Reading `cart.Items` will crash when `cart` is null."},
	{"SQL injection: the query is built by concatenating `userName`.", "`userName` is concatenated into the SQL query, allowing injection. Use a placeholder."},
	{"The loop bound is off by one and reads past the end of the slice.", "Off-by-one: the last iteration of the loop indexes past the slice's end."},
	{"`retry_count` is incremented without a lock, so concurrent workers lose updates.", "Race on `retryCount`: workers increment it with no mutex and updates get lost."},
	{"The token is written to the log. Mask it first.", "Mask it first. The token is written to the log."},
	{"La contraseña se guarda en texto plano en la base de datos.", "Guardar la contraseña como texto plano en la base de datos es inseguro."},
	{"Пароль записывается в журнал открытым текстом.", "В журнал открытым текстом попадает пароль пользователя."},
	{"数据库连接在异常路径上没有释放，连接池会被耗尽。", "发生异常时数据库连接未释放，最终耗尽连接池。"},
	{"パスワードが平文でログに出力されています。", "ログにパスワードを平文のまま出力するのは危険です。"},
	{"비밀번호가 평문으로 로그에 기록됩니다.", "로그에 비밀번호를 평문 그대로 기록하고 있습니다."},
	{"รหัสผ่านถูกบันทึกลงในล็อกเป็นข้อความธรรมดา", "ล็อกนี้บันทึกรหัสผ่านแบบข้อความธรรมดา ซึ่งอันตราย"},
}

var lookalikes = map[string][]texts{
	"identifier": {
		{"'width' is assigned a value but never used. (no-unused-vars)", "'height' is assigned a value but never used. (no-unused-vars)"},
		{"Error return value of `rows.Close` is not checked (errcheck)", "Error return value of `file.Close` is not checked (errcheck)"},
		{"exported method Store.Get should have comment or be unexported", "exported method Store.Put should have comment or be unexported"},
		{"parameter `item` seems to be unused, consider removing it", "parameter `items` seems to be unused, consider removing it"},
		{"field `id` shadows a member of the parent class", "field `ID` shadows a member of the parent class"},
		{"parameter ctx is unused in this handler: delete ctx or rename it", "parameter req is unused in this handler: delete req or rename it"},
		{"Possible nil dereference of `order` in the loop", "Possible nil dereference of `order.Customer` in the loop"},
		{"Local variable a shadows an outer declaration", "Local variable i shadows an outer declaration"},
		{"undefined: parseHeader", "undefined: parseFooter"},
		{"cannot use width (type int) as type string in argument to render", "cannot use height (type bool) as type string in argument to render"},
		{"Dead link in the manual: https://example.com/docs/setup", "Dead link in the manual: https://example.com/docs/usage"},
		{"Unreachable statement:\n```go\nreturn nil\n```", "Unreachable statement:\n```go\nbreak\n```"},
	},
	"number": {
		{"Magic number 86400 detected in argument (mnd)", "Magic number 3600 detected in argument (mnd)"},
		{"lodash 4.17.20 is affected by CVE-2021-23337, a known vulnerability", "lodash 4.17.20 is affected by CVE-2020-28500, a known vulnerability"},
		{numbered(1), numbered(11)},
		{filler + " See case 1.", filler + " See case 2."},
		{strings.Repeat(filler, 200) + " 1", strings.Repeat(filler, 200) + " 2"},
	},
	"quoted string or operator": {
		{`string "read only" has 4 occurrences, make it a constant`, `string "write only" has 4 occurrences, make it a constant`},
		{`Missing translation for key "the" in the catalogue`, `Missing translation for key "this" in the catalogue`},
		{"The loop condition should compare the index with `<`.", "The loop condition should compare the index with `<=`."},
		{"The guard should use > against the limit.", "The guard should use < against the limit."},
		{"The offset should be page + 1 on the last request.", "The offset should be page - 1 on the last request."},
		{"Expected === but found a loose operator", "Expected !== but found a loose operator"},
	},
	"opposite advice": {
		{"Hold the lock while calling the listener.", "Do not hold the lock while calling the listener."},
		{"This cache is safe for concurrent readers.", "This cache isn't safe for concurrent readers."},
		{"This cache is safe for concurrent readers.", "This cache is unsafe for concurrent readers."},
		{"Wrap the driver error here.", "Avoid wrapping the driver error here."},
		{"Flush the writer before closing the socket.", "Flush the writer after closing the socket."},
		{"Indent YAML blocks with tabs rather than spaces.", "Indent YAML blocks with spaces rather than tabs."},
		{"Prefer `strings.Builder` over `bytes.Buffer` here.", "Prefer `bytes.Buffer` over `strings.Builder` here."},
		{"Queue the message instead of dropping it.", "Drop the message instead of queueing it."},
		{"Sort the rows, then filter them by owner.", "Filtering the rows, then sorting them by owner."},
		{"Look the user up in a map instead of scanning the slice.", "Just scan the slice for the user rather than looking in a map."},
		{"Convert the timestamp to UTC before storing it.", "Convert the timestamp from UTC before storing it."},
		{"List the orders by date, newest first, so that users see recent ones.", "List the orders by date, oldest first, so that users see early ones."},
		{"Add a retry loop around the upload request.", "The retry loop around the upload request is harmful, so remove it."},
		{"The page size limit is too high for mobile clients.", "The page size limit is too low for mobile clients."},
	},
	"same subject": {
		{"`parseConfig` ignores the error from `os.Open`.", "`parseConfig` is too long and needs splitting."},
		{"The session cookie lacks the Secure flag.", "The session cookie never expires."},
		{"Typo.", "Why?"},
	},
	"other languages": {
		{"Die Variable `breite` wird nie gelesen.", "Die Variable `tiefe` wird nie gelesen."},
		{"Die Sperre sollte hier gehalten werden, bis der Puffer leer ist.", "Die Sperre sollte hier nicht gehalten werden, bis der Puffer leer ist."},
		{"Il faut fermer le fichier avant la boucle principale.", "Il faut fermer le fichier après la boucle principale."},
		{"Здесь нужно закрывать соединение вручную.", "Здесь не нужно закрывать соединение вручную."},
		{"函数 `load` 的返回值没有检查。", "函数 `save` 的返回值没有检查。"},
		{"这个缓存需要设置过期时间。", "这个缓存不需要设置过期时间。"},
		{"请求的超时时间设置得太长。", "请求的超时时间设置得太短。"},
		{"開始日の形式が検証されていません。", "終了日の形式が検証されていません。"},
		{"この関数では例外を捕捉してログを出力してください。", "この関数では例外を捕捉してログを出力しないでください。"},
		{"여기서 잠금을 획득한 뒤 캐시를 갱신해야 합니다.", "여기서 잠금을 획득한 뒤 캐시를 갱신하면 안 됩니다."},
		{"ควรปิดการเชื่อมต่อฐานข้อมูลตรงนี้", "ไม่ควรปิดการเชื่อมต่อฐานข้อมูลตรงนี้"},
		{"ตัวแปร `total` ถูกประกาศแต่ไม่ได้ใช้งาน", "ตัวแปร `price` ถูกประกาศแต่ไม่ได้ใช้งาน"},
		{"ฟังก์ชันนี้ยาวเกินไป ควรแยกออกเป็นส่วนย่อย", "ฟังก์ชันนี้ไม่ได้ตรวจสอบสิทธิ์ของผู้ใช้"},
		{"يجب إغلاق الاتصال بقاعدة البيانات هنا", "لا يجب إغلاق الاتصال بقاعدة البيانات هنا"},
		{"Bu önbellek eşzamanlı okuma için güvenli", "Bu önbellek eşzamanlı okuma için güvenli değil"},
	},
}

// posted dresses a finding as the default template does.
func posted(title, body string) string {
	return "**High** · correctness · `rule`\n\n**" + markdown.DefuseLine(title, markdown.Policy{}) + "**\n\n" + markdown.Defuse(body, markdown.Policy{}) +
		"\n\n**Why it matters:** Customers see a blank page and support cannot tell why.\n\n**Fix:** Guard the call.\n\n```suggestion\nguard(call)\n```"
}

func checkSame(t *testing.T, a, b dedup.Item, want bool) {
	t.Helper()
	if dedup.Same(a, b) != want || dedup.Same(b, a) != want {
		t.Errorf("want Same to be %v both ways for\n%d: %.200q\n%d: %.200q", want, a.Line, a.Body, b.Line, b.Body)
	}
}

func TestSameAcceptsRewordingsAtAnyDistance(t *testing.T) {
	for _, p := range rewordings {
		checkSame(t, dedup.Item{Line: 10, Body: p.a}, dedup.Item{Line: 10, Body: p.b}, true)
		checkSame(t, dedup.Item{Path: "a.go", Body: p.a}, dedup.Item{Path: "b.go", Body: p.b}, false)
	}
	for _, p := range rewordings[:5] {
		checkSame(t, dedup.Item{Line: 10, Body: p.a}, dedup.Item{Line: 300, Body: p.b}, true)
		checkSame(t, dedup.Item{Line: 10, Body: p.a}, dedup.Item{Body: p.b}, true)
	}
}

func TestSameRefusesLookalikes(t *testing.T) {
	for kind, pairs := range lookalikes {
		t.Run(kind, func(t *testing.T) {
			for _, p := range pairs {
				for _, lines := range [][2]int{{10, 10}, {10, 11}, {0, 0}} {
					checkSame(t, dedup.Item{Line: lines[0], Body: p.a}, dedup.Item{Line: lines[1], Body: p.b}, false)
				}
				checkSame(t, dedup.Item{Line: 10, Body: posted("Lint warning", p.a)}, dedup.Item{Line: 10, Body: "Lint warning\n\n" + p.b}, false)
			}
		})
	}
}

func TestCommentsWithoutWordsMatchOnlyTheirCopies(t *testing.T) {
	checkSame(t, dedup.Item{Body: "👍"}, dedup.Item{Body: "👍"}, true)
	checkSame(t, dedup.Item{Body: "👍"}, dedup.Item{Body: "👎"}, false)
	checkSame(t, dedup.Item{Body: "```suggestion\na\n```"}, dedup.Item{Body: "```suggestion\nb\n```"}, false)
}

func TestOneMessageOnTwoLinesIsTwoFindings(t *testing.T) {
	const message = "Error return value of `rows.Close` is not checked"
	for _, body := range []string{message, "**[errcheck]** reported: " + message, posted("Unchecked", message)} {
		checkSame(t, dedup.Item{Line: 10, Body: message}, dedup.Item{Line: 10, Body: body}, true)
		checkSame(t, dedup.Item{Line: 10, Body: message}, dedup.Item{Line: 11, Body: body}, false)
	}
}

func TestParallelHeadlinesInOtherPlacesDiffer(t *testing.T) {
	a := "**Validate the length of the street field.**\n\nAn oversized street overflows its column, and the insert is rejected."
	b := "**Validate the length of the city field.**\n\nThe insert is rejected when an oversized city overflows its column."
	checkSame(t, dedup.Item{Line: 10, Body: a}, dedup.Item{Line: 14, Body: b}, false)
	checkSame(t, dedup.Item{Body: a}, dedup.Item{Body: b}, false)
}

func TestSameSeesThroughDecoration(t *testing.T) {
	const title, body = "Ask @owner about <T> & *ptr", "See #12: `user_id` and max_len differ from line 30, says @team.\n/close"
	bare := dedup.Item{Line: 5, Body: title + "\n\n" + body}
	for _, dressed := range []string{
		posted(title, body),
		strings.ReplaceAll(posted(title, body), "\n", "\r\n"),
		strings.Replace(bare.Body, "line 30", "line 47", 1),
		"_Bug_ | _Major_\n\n" + bare.Body + "\n\n<details>\n<summary>More</summary>\n\n" + filler + "\n</details>\n\n<!--\n" + filler + "\n-->",
		"![high](https://example.com/high.svg)\n" + bare.Body + "\n~~~\n" + filler + "\n~~~",
		"<details><summary>Finding</summary>\n\n" + bare.Body + "\n</details>",
	} {
		checkSame(t, bare, dedup.Item{Line: 5, Body: dressed}, true)
	}
}

func TestSharedBoilerplateIsNoLikeness(t *testing.T) {
	for _, dress := range []func(string) string{
		func(s string) string { return posted("Problem", s) },
		func(s string) string { return s + "\n\n" + filler },
		func(s string) string { return filler + "\n\n" + s },
	} {
		checkSame(t, dedup.Item{Line: 5, Body: dress(rewordings[0].a)}, dedup.Item{Line: 5, Body: dress(rewordings[2].a)}, false)
	}
}

func FuzzSame(f *testing.F) {
	for _, p := range append(lookalikes["other languages"], rewordings...) {
		f.Add(p.a, p.b, uint8(1))
	}
	f.Add("`\xff'", "```\n<!--", uint8(0))
	f.Fuzz(func(t *testing.T, x, y string, line uint8) {
		a, b := dedup.Item{Line: 1, Body: x}, dedup.Item{Line: int(line), Body: y}
		checkSame(t, a, a, true)
		checkSame(t, a, b, match(t, dedup.Match, []dedup.Item{a}, []dedup.Item{b})[0] == 0)
	})
}
