package intake

import (
	"fmt"
	"slices"

	"github.com/reviewpost/reviewpost/encoding"
	"github.com/reviewpost/reviewpost/verdict"
)

// A Repair is a garbled stretch of the verdict's prose, and what it was put right to.
type Repair struct{ Where, From, To string }

// A passage is some texts of a verdict that are read together, such as one finding's.
type passage struct {
	where string
	texts func(*verdict.Verdict) []*string

	before, after []string
	repairs       []encoding.Substitution
}

func (p passage) read(v *verdict.Verdict) []string {
	texts := make([]string, 0, 5)
	for _, text := range p.texts(v) {
		texts = append(texts, *text)
	}
	return texts
}

func (p passage) write(v *verdict.Verdict, texts []string) {
	for i, text := range p.texts(v) {
		*text = texts[i]
	}
}

// repairText mends mojibake in the prose of v, and returns the passages that had some.
func repairText(v *verdict.Verdict) (repaired []passage) {
	repair := func(name string, index int, texts func(*verdict.Verdict) []*string) {
		p := passage{where: name, texts: texts}
		p.before = p.read(v)
		if p.after, p.repairs = (encoding.Repairer{}).RepairMarkdown(p.before...); len(p.repairs) > 0 {
			if p.write(v, p.after); index >= 0 {
				p.where = fmt.Sprintf("%s[%d]", name, index)
			}
			repaired = append(repaired, p)
		}
	}
	repair("summary", -1, func(v *verdict.Verdict) []*string { return []*string{&v.Summary} })
	for i := range v.Findings {
		repair("findings", i, func(v *verdict.Verdict) []*string { return v.Findings[i].Prose() })
	}
	for i := range v.Actions {
		repair("actions", i, func(v *verdict.Verdict) []*string { return []*string{&v.Actions[i].Body} })
	}
	return repaired
}

// undoRepairs gives back their garbling to the passages that are about it, since the
// same garbling stands in the code. One that the host has edited stays as it is.
func (in *Input) undoRepairs(code []byte) {
	if len(in.repaired) == 0 {
		return
	}
	withCode := encoding.NewRepairer(string(code))
	in.Verdict, in.Findings, in.Actions = new(*in.Verdict), slices.Clone(in.Findings), slices.Clone(in.Actions)
	in.repaired = slices.DeleteFunc(slices.Clone(in.repaired), func(p passage) bool {
		_, repairs := withCode.RepairMarkdown(p.before...)
		undo := len(repairs) == 0 && slices.EqualFunc(p.read(in.Verdict), p.after, func(now, after string) bool { return now == in.Redact(after) })
		if undo {
			p.write(in.Verdict, p.before)
		}
		return undo
	})
}

// Repairs lists what was put right.
func (in *Input) Repairs() []Repair {
	var all []Repair
	for _, p := range in.repaired {
		for _, sub := range p.repairs {
			all = append(all, Repair{Where: p.where, From: in.Redact(sub.From), To: in.Redact(sub.To)})
		}
	}
	return all
}
