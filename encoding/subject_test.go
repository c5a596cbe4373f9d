package encoding

import (
	"slices"
	"testing"
)

func TestATextThatShowsAWordBothWaysIsLeftAlone(t *testing.T) {
	for _, text := range []string{
		"Users will see cafÃ© instead of café",
		"Café turns into cafÃ©, and naÃ¯ve is no better.",
		`It prints "cafÃ©" for “café”.`,
		"The page shows Ã© where it should show é.",
		"The last letter of café comes out as Ã©.",
		"An é breaks the name, as in RenÃ©e.",
		"donâ€™t should read don’t",
		"The dash — becomes â€”.",
		"Twice decoded, Müller is MÃƒÂ¼ller.",
		"The console prints M├╝ller for Müller.",
		"Вместо «привет» выводится РїСЂРёРІРµС‚.",
		"用户看到的是cafÃ©而不是café。",
		"画面には日本ではなく æ—¥æœ¬ と出ます。",
		"🚀 is stored as ðŸš€",
	} {
		if Find(text) == nil {
			t.Errorf("%q holds nothing to repair", text)
		}
		for _, repair := range []func(string) (string, []Substitution){Repair, RepairMarkdown} {
			if got, subs := repair(text); got != text || subs != nil {
				t.Errorf("%q became %q, %q", text, got, subs)
			}
		}
	}
}

func TestTextsAreJudgedTogetherAndAgainstTheCode(t *testing.T) {
	for name, c := range map[string]struct {
		code        string
		texts, want []string // want is nil if nothing may change
	}{
		"intact in another text":    {texts: []string{"Shows cafÃ©", "It should be café.", "Donâ€™t."}},
		"intact in a code span":     {texts: []string{"Shows cafÃ© for `café`"}},
		"garbled in a code span":    {texts: []string{"`cafÃ©` makes rÃ©sumÃ© fail. Donâ€™t."}},
		"garbled in another's code": {texts: []string{"Shows cafÃ©", "```\nname = 'cafÃ©'\n```"}},
		"garbled in the code":       {code: "+name = 'cafÃ©'\n", texts: []string{"Why cafÃ©?", "Donâ€™t."}},
		"part of a longer stretch":  {code: "cafÃ©", texts: []string{"The â€œcafÃ©â€™s nameâ€\u009d"}},
		"a control in the code":     {code: "it\u0092s", texts: []string{"Why it\u0092s?"}},
		"intact in the code": {
			code: "name = 'café'", texts: []string{"Rename cafÃ©", "", "Très bien."}, want: []string{"Rename café", "", "Très bien."},
		},
		"other garbling in the code": {
			code: "naÃ¯ve", texts: []string{"Donâ€™t", "use `MÃ¼ller` â€” ever"}, want: []string{"Don’t", "use `MÃ¼ller` — ever"},
		},
	} {
		given := slices.Clone(c.texts)
		got, subs := NewRepairer(c.code).RepairMarkdown(c.texts...)
		if c.want == nil && (!slices.Equal(got, given) || subs != nil) || c.want != nil && (!slices.Equal(got, c.want) || subs == nil) {
			t.Errorf("%s: got %q, %q", name, got, subs)
		}
		if !slices.Equal(c.texts, given) || Find(given[0]) == nil {
			t.Errorf("%s: the texts were written to, or hold nothing to repair", name)
		}
	}
}
