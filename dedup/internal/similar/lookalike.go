package similar

import (
	"cmp"
	"slices"
)

// lookalikes reports whether a and b differ though they share many words, as
// findings do that come from one template or give opposite advice. Each function
// below recognises one such kind, and answers the same with a and b exchanged.
func lookalikes(a, b *Comment) bool {
	return a.stance.opposes(b.stance) || otherNames(a, b) || otherMiddle(a, b) || substituted(a, b) ||
		oppositePreference(a, b) || negated(a, b) || reordered(a, b) || repeatedElsewhere(a, b) || parallelHeadlines(a, b)
}

// otherNames finds one message about different names, as in
// "`os` imported but unused" and "`sys` imported but unused".
func otherNames(a, b *Comment) bool {
	lacks := func(c *Comment, names set) bool {
		return slices.ContainsFunc(names, func(id uint64) bool { return !c.spellings.has(id) })
	}
	return lacks(a, b.names) && lacks(b, a.names) && (a.phrases.overlap(b.phrases) >= 0.5 || nearlySameWords(a, b))
}

func nearlySameWords(a, b *Comment) bool { return a.spellings.agreement(b.spellings) >= 0.7 }

// otherMiddle finds texts that start or end alike while the rest is unrelated,
// only lengthens a name, or is one short word that may be a negation.
func otherMiddle(a, b *Comment) bool {
	x, y := a.tokens, b.tokens
	for len(x) > 0 && len(y) > 0 && x[0].spelling == y[0].spelling {
		x, y = x[1:], y[1:]
	}
	startAlike := len(x) < len(a.tokens)
	for len(x) > 0 && len(y) > 0 && x[len(x)-1].spelling == y[len(y)-1].spelling {
		x, y = x[:len(x)-1], y[:len(y)-1]
	}
	if len(x) == len(a.tokens) {
		return false
	}
	if len(x) == 0 || len(y) == 0 {
		added := slices.Concat(x, y)
		return len(added) == 1 && added[0].particle || startAlike && !slices.ContainsFunc(added, func(t *token) bool { return !t.name })
	}
	v, w := weigh(x), weigh(y)
	related, _ := v.cosine(w)
	return len(v) > 0 && len(w) > 0 && related < 0.2
}

// substituted finds texts that are the same but for a few words, or for two words
// that trade places, as in "prefer tabs to spaces" and its converse.
func substituted(a, b *Comment) bool {
	if len(a.tokens) != len(b.tokens) {
		return false
	}
	var places int
	var first uint64
	onePair, matters := true, false
	for i, x := range a.tokens {
		y := b.tokens[i]
		if change := x.identity() ^ y.identity(); change != 0 {
			places, first = places+1, cmp.Or(first, change)
			onePair = onePair && change == first
			matters = matters || x.name && y.name || x.joint && y.joint || x.meaning() != y.meaning()
		}
	}
	return matters && (onePair || 4*places <= len(a.tokens))
}

// oppositePreference finds texts of which each prefers what the other rejects, as in
// "use a map instead of a scan" and "scanning, rather than a map, will do".
func oppositePreference(a, b *Comment) bool {
	if a.contrast == 0 || b.contrast == 0 {
		return false
	}
	prefersWhatOtherRejects := func(c, other *Comment) bool {
		preferred, alsoPreferred := meaningsOf(c.tokens[:c.contrast]), meaningsOf(other.tokens[:other.contrast])
		return slices.ContainsFunc(other.tokens[other.contrast:], func(t *token) bool {
			return preferred.has(t.meaning()) && !alsoPreferred.has(t.meaning())
		})
	}
	return prefersWhatOtherRejects(a, b) && prefersWhatOtherRejects(b, a) && meaningsOf(a.tokens).overlap(meaningsOf(b.tokens)) >= 0.6
}

// negated finds a text and its denial, as in "lock here" and "do not lock here".
func negated(a, b *Comment) bool {
	if a.negations == b.negations {
		return false
	}
	score, _ := a.terms.cosine(b.terms)
	return score >= 0.85 || nearlySameWords(a, b)
}

// reordered finds the same words in another order, beyond two halves that swap.
func reordered(a, b *Comment) bool {
	return slices.Equal(a.spellings, b.spellings) && min(len(a.phrases), len(b.phrases))-a.phrases.shared(b.phrases) > 2
}

// repeatedElsewhere finds one message on two different lines.
func repeatedElsewhere(a, b *Comment) bool {
	return onDifferentLines(a, b) && a.phrases.overlap(b.phrases) >= 0.8
}

// parallelHeadlines finds first sentences of one pattern, as in "Limit the size of
// tables" and "Limit the size of code blocks", unless both are on one line.
func parallelHeadlines(a, b *Comment) bool {
	if a.line == b.line && a.line > 0 {
		return false
	}
	x, y := meaningsOf(a.headline), meaningsOf(b.headline)
	return x.overlap(y) < 1 && phrases(a.headline).overlap(phrases(b.headline)) >= 0.45
}

func meaningsOf(tokens []*token) set {
	var all set
	for _, t := range tokens {
		if id := t.meaning(); id != 0 {
			all = append(all, id)
		}
	}
	return newSet(all)
}

func onDifferentLines(a, b *Comment) bool { return a.line > 0 && b.line > 0 && a.line != b.line }
