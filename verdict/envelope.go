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

// streams are the tools that print events, by the types of their first one.
var streams = []struct {
	types []string
	open  opener
}{
	{[]string{"result", "system", "assistant"}, openClaude},
	{[]string{"thread.started", "turn.started", "item.started", "item.completed", "turn.failed"}, openCodex},
	{[]string{"init"}, openGemini},
	{[]string{"step_start"}, openOpenCode},
	{[]string{"review_context", "status", "finding", "complete"}, openCodeRabbit},
}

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
	if r := replyOf(d.header()); r != nil && d.header().Look("response").Kind != tree.Mapping {
		return r.open
	}
	if d.Root().Kind == tree.List && !isListOfOne(d.Root()) {
		return nil
	}
	if path := pathToAnswer(first, 3); path != nil {
		return wrapper(path).open
	}
	if r := replyOf(d.header()); r != nil {
		return r.open
	}
	return nil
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

// streamOf returns the opener of the stream that starts with an event, or nil.
func streamOf(event *tree.Object) opener {
	for _, stream := range streams {
		if slices.Contains(stream.types, event.Look("type").Scalar()) && !event.Has("body", "line") {
			return stream.open
		}
	}
	return nil
}

func (r reply) open(d *document) (text, failure string) {
	d.auditGaps(d.header())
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

const noLastEvent = "the events end before the run does"

var (
	deniedDiff    = lazyregexp.New(`\b(git|gh pr) diff\b|"Read"`)
	listsFindings = lazyregexp.New(`"(findings|issues|comments)"\s*:\s*\[\s*\{`)
)

func openClaude(d *document) (text, failure string) {
	failure = noLastEvent
	for event := range d.records() {
		o := event.PeekObject()
		if o.Get("type").Scalar() != "result" {
			continue
		}
		result, subtype := o.Get("result"), o.Get("subtype").Scalar()
		text, failure = cmp.Or(o.Get("structured_output").JSON(), "null"), ""
		if text == "null" {
			text = answerText(result)
		} else if !strings.Contains(result.Scalar(), "{") { // Words beside the structured output, and no copy of it.
			text = result.Scalar() + "\n" + text
		}
		if deniedDiff.MatchString(o.Get("permission_denials").JSON()) {
			d.recordDoubt("it was not allowed to read the change")
		}
		switch {
		case strings.HasPrefix(subtype, "error"):
			failure = "the run ended with " + excerpt(subtype)
		case o.Get("is_error").Bool():
			failure = cmp.Or(excerpt(result.Scalar()), unexplainedFailure)
		default:
			failure = stoppedEarly(event, []string{"stop_reason"})
		}
	}
	return text, failure
}

func openCodex(d *document) (text, failure string) {
	ending := noLastEvent
	for event := range d.records() {
		switch o := event.PeekObject(); o.Get("type").Scalar() {
		case "item.completed":
			if item := o.Get("item"); item.Peek("type").Scalar() == "agent_message" {
				earlier := text
				if text = item.Peek("text").Scalar(); listsFindings.MatchString(earlier) && !listsFindings.MatchString(text) {
					d.recordDoubt("an earlier message lists some")
				}
			}
		case "turn.started":
			ending = noLastEvent
		case "turn.completed":
			ending = ""
		case "turn.failed", "error":
			failure = cmp.Or(failure, eventFailure(o))
		}
	}
	return text, cmp.Or(failure, ending)
}

func openGemini(d *document) (text, failure string) {
	var last strings.Builder // The model's words since it last used a tool.
	failure = noLastEvent
	for event := range d.records() {
		switch o := event.PeekObject(); o.Get("type").Scalar() {
		case "message":
			if o.Get("role").Scalar() == "assistant" {
				last.WriteString(o.Get("content").Scalar())
			}
		case "tool_use":
			last.Reset()
		case "result":
			failure = nativeFailure(o)
		}
	}
	return last.String(), failure
}

func openOpenCode(d *document) (text, failure string) {
	ending := noLastEvent
	for event := range d.records() {
		switch o := event.PeekObject(); o.Get("type").Scalar() {
		case "step_start":
			text, ending = "", noLastEvent
		case "text":
			text = o.Get("part").Peek("text").Scalar()
		case "step_finish":
			ending = stoppedEarly(event, []string{"part.reason"})
		case "error":
			failure = cmp.Or(failure, eventFailure(o))
		}
	}
	return text, cmp.Or(failure, ending)
}

func openOllamaStream(d *document) (text, failure string) {
	var parts []string
	for _, chunk := range d.Roots {
		parts = append(parts, textsAt(chunk, []string{"response", "message.content"})...)
		failure = cmp.Or(nativeFailure(chunk.PeekObject()), stoppedEarly(chunk, []string{"done_reason", "done"}))
	}
	return strings.Join(parts, ""), failure
}

func openCodeRabbit(d *document) (text, failure string) {
	var findings []string
	ending := noLastEvent
	for event := range d.records() {
		switch o := event.PeekObject(); o.Get("type").Scalar() {
		case "finding":
			findings = append(findings, event.JSON())
		case "complete":
			ending = nativeFailure(o)
		case "error":
			failure = cmp.Or(failure, eventFailure(o))
		}
	}
	return `{"findings": [` + strings.Join(findings, ",") + "]}", cmp.Or(failure, ending)
}

func eventFailure(o *tree.Object) string {
	return cmp.Or(nativeFailure(o), excerpt(o.Get("message").Scalar()), unexplainedFailure)
}
