package similar

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kljensen/snowball/english"
)

// A role is what a word adds to a comment.
type role int

const (
	ordinary role = iota
	// A filler, such as "the", says nothing.
	filler
	// A commonplace, such as "error", is found in comments on any problem.
	commonplace
	// A negation, such as "never", turns the meaning round.
	negation
)

const (
	fillers = `a an the this that these those it its they them their there here we you your our he she s e g eg ie etc
		is are was were be been being am has have had having do does did doing will would shall should can could may might must
		of to in at by for from with as into onto via per about through across and or but so if then than because since
		which who whose what when where while how why also just still even very really actually currently already however
		such like please consider now thus therefore rather instead either line lines nit note
		el la los las un una unos unas de del al en y o que se es son está esta este esto por para con su sus lo hay
		le les une des du et ou qui est sont ce cet cette ces il elle dans sur pour par au aux l d qu ici donc
		der die das den dem ein eine einen einer und oder ist sind wird werden zu im von für auf bei hier dass diese dieser bitte sollte
		um uma da dos das na em é di che è della questo questa
		и в на с по к из о что это этот эта для при если как здесь а но
		이 그 가 은 는 을 를 에 의 로 수 것 때 경우 때문 있습 합니 됩니 입니 해야 주세 있어 여기`

	commonplaces = `add allow always bad behavior behaviour better break bug call case cause change check class code
		condition correct correctly create critical current data different ensure error exist expect fail failure field file fix function
		get give handle happen high i implement implementation improve include incorrect incorrectly intend issue keep lead likely logic low
		major make mean medium method minor need new object one only other pass possible potential potentially prevent problem proper properly
		provide recommend remove require result return risk run runtime same set suggest take try two type unexpected update use used user
		value variable warning way work wrong all any each every some both more less most before after on off up down out over under`

	negations = `no not never none nothing neither nor cannot without dont avoid stop
		nunca sin ni pas jamais sans aucun aucune nicht kein keine keinen nie ohne não sem non senza niet geen не нет нельзя без
		안 못`

	// Chinese and Thai put no spaces round these, so they are cut out of longer runs.
	unspacedFillers = `的 了 是 在 和 与 與 或 会 會 将 將 把 被 请 請 这里 這裡 这个 這個 此处 此處 该 应该 應該 建议 建議 可能 可以 需要
		导致 導致 造成 存在 问题 問題 使用 进行 進行 如果 是否 一个 一個 时 時 后 後 先 再 中 已 但 并 修正 場合 可能性 必要
		การ ความ ที่ นี้ ของ และ หรือ ควร อาจ จะ ได้ ให้ ใน เป็น มี ถูก ทำให้ กรุณา โปรด ตรงนี้ แต่`
	unspacedNegations = `不 没有 沒有 没 沒 未 无 無 勿 ไม่ อย่า ห้าม`

	// Each line holds words that reviewers use for one thing.
	synonyms = `null nil undefined nullptr
		crash panic throw raise exception
		missing lack omit absent
		concurrent concurrently race simultaneous simultaneously parallel
		lock mutex synchronize synchronization
		duplicate twice redundant repeated
		parameter argument param arg
		array list
		compare comparison equality
		define definition declare declaration
		validate validation verify verification
		typo misspelling misspelled spelling
		documentation doc docs docstring
		configuration config configure
		asynchronous async
		database db
		overwrite override shadow
		mismatch inconsistent inconsistency
		confusing confusion misleading
		casing lowercase uppercase`

	// Each line holds the words for one course and, after the slash, for its opposite.
	opposites = `add insert / remove delete drop
		increase raise / decrease reduce lower
		enable / disable
		inside / outside
		before / after
		ascending / descending
		minimum / maximum
		public / private
		synchronous / asynchronous
		upgrade / downgrade
		extract / inline
		split / merge combine`
)

var (
	vocabulary = func() map[string]role {
		roles := map[string]role{}
		for r, list := range map[role]string{filler: fillers + " " + unspacedFillers, negation: negations + " " + unspacedNegations} {
			for w := range strings.FieldsSeq(list) {
				roles[w] = r
			}
		}
		return roles
	}()

	commonStems = func() map[string]bool {
		stems := map[string]bool{}
		for w := range strings.FieldsSeq(commonplaces) {
			stems[stem(w)] = true
		}
		return stems
	}()

	// meanings maps the stem of a synonym to that of the first on its line.
	meanings = func() map[string]string {
		first := map[string]string{}
		for line := range strings.Lines(synonyms) {
			group := strings.Fields(line)
			for _, w := range group {
				first[stem(w)] = stem(group[0])
			}
		}
		return first
	}()

	stances = func() map[string]stance {
		all, bit := map[string]stance{}, uint32(1)
		for line := range strings.Lines(opposites) {
			one, other, _ := strings.Cut(line, "/")
			for w := range strings.FieldsSeq(one) {
				all[w] = stance{pro: bit}
			}
			for w := range strings.FieldsSeq(other) {
				all[w] = stance{con: bit}
			}
			bit <<= 1
		}
		return all
	}()

	// functionWords puts spaces round the fillers and negations of unspaced scripts.
	functionWords = func() *strings.Replacer {
		list := strings.Fields(unspacedFillers + " " + unspacedNegations)
		slices.SortStableFunc(list, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
		var pairs []string
		for _, w := range list {
			pairs = append(pairs, w, " "+w+" ")
		}
		return strings.NewReplacer(pairs...)
	}()
)

// A stance has a bit for each line of opposites: in pro for a word before the
// slash, in con for one after it.
type stance struct{ pro, con uint32 }

// opposes reports whether, on some line, s takes only one side and t only the other.
func (s stance) opposes(t stance) bool {
	return (s.pro^s.con)&(t.pro^t.con)&(s.pro^t.pro) != 0
}

// contrasts stand between what a comment prefers and what it rejects.
var contrasts = []string{"instead", "rather", "over", "statt", "anstatt", "plutôt", "lugar", "vez", "invece", "вместо"}

// joints are the fillers that change the meaning when one replaces another.
var joints = []string{"to", "from", "and", "or"}

// English contractions, Japanese and Korean negate with an ending.
var negativeEndings = []string{"n't", "n’t", "ない", "なく", "なかっ", "ません", "않", "없", "마세", "말아"}

func negates(w string) bool {
	return slices.ContainsFunc(negativeEndings, func(ending string) bool { return strings.Contains(w, ending) })
}

// lookUp returns the term that a lower-case word counts as, and its role.
func lookUp(w string) (string, role) {
	switch r := vocabulary[w]; {
	case r != ordinary:
		return w, r
	case negates(w):
		return w, negation
	case strings.IndexFunc(w, func(r rune) bool { return classify(r) == hiragana }) == 0:
		return w, filler
	}
	s := stem(w)
	if commonStems[s] {
		return s, commonplace
	}
	return cmp.Or(meanings[s], s), ordinary
}

func stem(w string) string {
	return english.Stem(w, true)
}
