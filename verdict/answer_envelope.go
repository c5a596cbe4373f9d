package verdict

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
	"github.com/reviewpost/reviewpost/verdict/internal/tree"
)

// An opener returns the model's answer, and why the call failed if it did.
type opener func(*document) (text, failure string)

// A reply is where one API puts the answer, and its reason for stopping, as paths
// of keys. A list on the way stands for each of its items.
type reply struct {
	// marks are keys that the reply has at its top.
	marks       []string
	texts, stop []string
}

var replies = []reply{
	{ // Chat completions.
		marks: []string{"choices"},
		texts: []string{"choices.message.content", "choices.message.content.text", "choices.message.tool_calls.function.arguments",
			"choices.message.function_call.arguments", "choices.message.parsed", "choices.text"},
		stop: []string{"choices.finish_reason", "choices.message.refusal"},
	},
	{marks: []string{"content", "role"}, texts: []string{"content", "content.text", "content.input"}, stop: []string{"stop_reason"}}, // Messages.
	{marks: []string{"output", "object"}, texts: []string{"output.content.text", "output.arguments"}, stop: []string{"status"}},      // Responses.
	{ // Bedrock.
		marks: []string{"output", "stopReason"},
		texts: []string{"output.message.content.text", "output.message.content.toolUse.input"}, stop: []string{"stopReason"},
	},
	{ // Gemini.
		marks: []string{"candidates"},
		texts: []string{"candidates.content.parts.text", "candidates.content.parts.functionCall.args"}, stop: []string{"candidates.finishReason"},
	},
	{marks: []string{"message", "done"}, texts: []string{"message.content", "message.tool_calls.function.arguments"}, stop: []string{"done_reason", "done"}}, // Ollama's chat.
	{marks: []string{"message", "finish_reason"}, texts: []string{"message.content.text"}, stop: []string{"finish_reason"}},                                  // Cohere.
	{marks: []string{"jsonrpc", "result"}, texts: []string{"result.content.text"}},                                                                           // An MCP tool.
	{marks: []string{"response"}, texts: []string{"response"}, stop: []string{"done_reason", "done"}},                                                        // Gemini CLI, Ollama.
}

// holdsVerdict matches the text of an answer, which a home-grown wrapper may put under any key.
var holdsVerdict = lazyregexp.New(`"(\w*findings|\w*issues|\w*comments|reviews)"\s*:\s*\[`)

// normalStops are the reasons for stopping that mean a whole answer, folded.
var normalStops = []string{"", "stop", "endturn", "stopsequence", "tooluse", "toolcalls", "functioncall", "complete", "completed", "eos", "true", "0"}

// envelope returns the opener of a tool's or an API's reply, or nil for anything else.
func (d *document) envelope() opener {
	first := d.firstRecord()
	if d.Root().Kind == tree.Text && len(d.Roots) == 1 { // An answer that was encoded twice.
		return func(d *document) (string, string) { return d.Root().Scalar(), "" }
	}
	if !d.Root().IsJSON() || first.Has("findings") && first.Get("findings").Kind != tree.Integer {
		return nil
	}
	if open := streamOf(first); open != nil {
		return open
	}
	if first.Has("done") && first.Has("response", "message") && len(d.Roots) > 1 {
		return openOllamaStream
	}
	if len(d.Roots) > 1 || first.Has(decisionKeys...) || first.Has("issues", "comments") {
		return nil
	}
	known := replyOf(d.header())
	if (known == nil || first.Look("response").Kind == tree.Mapping) && d.mayBeWrapper() {
		if path := pathToAnswer(first, 3); path != nil {
			return wrapper(path).open
		}
	}
	if known == nil {
		return nil
	}
	return known.open
}

// mayBeWrapper reports whether d is one mapping, in none of the formats that have keys of their own.
func (d *document) mayBeWrapper() bool {
	return (d.Root().Kind == tree.Mapping || isListOfOne(d.Root())) && d.recognise().format == Native && !d.firstRecord().Has("summary", "actions")
}

// replyOf returns the API's reply whose marks o has, or nil.
func replyOf(o *tree.Object) *reply {
	for i, r := range replies {
		if !slices.ContainsFunc(r.marks, func(key string) bool { return !o.Has(key) }) {
			return &replies[i]
		}
	}
	return nil
}

// pathToAnswer returns the keys that lead to an answer's text or to an API's reply, within
// the given number of levels of a mapping that has no review of its own.
func pathToAnswer(o *tree.Object, levels int) []string {
	if levels == 0 || hasLines(o) || o.Has(pathKeys...) && hasText(o) || holdsFindings(o.Value) && !o.Has("body", "response") {
		return nil
	}
	for key, v := range o.All() {
		if _, named := findingList(key); named && v.Kind == tree.List {
			return nil
		}
	}
	for key, v := range o.All() {
		if v.Kind == tree.Text && holdsVerdict.MatchString(v.Scalar()) && !historyKey.matches(key) && !promptKey.matches(key) || v.PeekObject().Has("choices", "candidates", "stop_reason") {
			return []string{key}
		}
		if path := pathToAnswer(v.PeekObject(), levels-1); path != nil {
			return append([]string{key}, path...)
		}
	}
	return nil
}

// A wrapper is the path to the answer in a home-grown reply.
type wrapper []string

func (path wrapper) open(d *document) (text, failure string) {
	o := d.firstRecord()
	for _, key := range path {
		failure = cmp.Or(failure, nativeFailure(o), stoppedEarly(o.Value, []string{"exit_code", "stop_reason", "finish_reason"}))
		d.auditWrapper(o, key)
		text, o = answerText(o.Look(key)), o.Look(key).PeekObject()
	}
	return text, failure
}

func (r reply) open(d *document) (text, failure string) {
	d.auditReply(d.header())
	return strings.Join(textsAt(d.Root(), r.texts), "\n"), cmp.Or(stoppedEarly(d.Root(), r.stop), nativeFailure(d.header()))
}

func textsAt(v tree.Value, paths []string) []string {
	var texts []string
	for _, path := range paths {
		for _, v := range valuesAt(v, strings.Split(path, ".")) {
			texts = append(texts, answerText(v))
		}
	}
	return texts
}

// stoppedEarly words the first reason for stopping, at one of the paths, that is not normal.
func stoppedEarly(v tree.Value, paths []string) string {
	for _, path := range paths {
		for _, reason := range textsAt(v, []string{path}) {
			if !slices.Contains(normalStops, tree.Fold(reason)) {
				return "the model stopped early: " + path + " is " + excerpt(reason)
			}
		}
	}
	return ""
}

// valuesAt follows a path of keys, leaving out the model's reasoning.
func valuesAt(v tree.Value, path []string) []tree.Value {
	switch {
	case len(path) == 0:
		return []tree.Value{v}
	case v.Kind == tree.List:
		var all []tree.Value
		for item := range v.Items() {
			if item.Peek("thought").Scalar() != "true" && item.Peek("type").Scalar() != "reasoning" {
				all = append(all, valuesAt(item, path)...)
			}
		}
		return all
	case v.Kind == tree.Mapping:
		return valuesAt(v.Get(path[0]), path[1:])
	}
	return nil
}

// answerText returns an answer that is text, or structured output as JSON.
func answerText(v tree.Value) string {
	if v.Kind == tree.Mapping {
		return v.JSON()
	}
	return v.Scalar()
}
