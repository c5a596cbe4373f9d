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
			"choices.message.function_call.arguments", "choices.text"},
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
	{marks: []string{"response"}, texts: []string{"response"}, stop: []string{"done_reason", "done"}},                                                        // Gemini CLI, Ollama.
}

// answerKeys are where a home-grown wrapper may put the answer, if it holdsVerdict.
var (
	answerKeys   = strings.Fields("output result stdout text content completion answer review")
	holdsVerdict = lazyregexp.New(`"(findings|issues|comments)"\s*:\s*\[`)
)

// normalStops are the reasons for stopping that mean a whole answer, folded.
var normalStops = []string{"", "stop", "endturn", "stopsequence", "tooluse", "toolcalls", "functioncall", "complete", "completed", "eos", "true", "0"}

// streams are the tools that print events, by the types of their first one.
var streams = []struct {
	types []string
	open  opener
}{
	{[]string{"result", "system", "assistant"}, openClaude},
	{[]string{"thread.started", "turn.started", "item.started", "item.completed", "turn.failed"}, openCodex},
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
	if len(d.Roots) > 1 || first.Has(decisionKeys...) || first.Has("issues", "comments") {
		return nil
	}
	for _, r := range replies {
		if !slices.ContainsFunc(r.marks, func(key string) bool { return !d.header().Has(key) }) {
			return r.open
		}
	}
	for _, key := range answerKeys {
		if v := d.header().Look(key); v.Kind == tree.Text && holdsVerdict.MatchString(v.Scalar()) {
			return reply{texts: []string{key}, stop: []string{"exit_code", "stop_reason", "finish_reason"}}.open
		}
	}
	return nil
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
	var texts []string
	for _, path := range r.texts {
		for _, v := range valuesAt(d.Root(), strings.Split(path, ".")) {
			texts = append(texts, answerText(v))
		}
	}
	for _, path := range r.stop {
		for _, v := range valuesAt(d.Root(), strings.Split(path, ".")) {
			if !slices.Contains(normalStops, tree.Fold(v.Scalar())) {
				failure = cmp.Or(failure, "the model stopped early: "+path+" is "+excerpt(v.Scalar()))
			}
		}
	}
	d.auditWrapper()
	return strings.Join(texts, "\n"), cmp.Or(failure, nativeFailure(d.header()))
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

func openClaude(d *document) (text, failure string) {
	failure = noLastEvent
	for event := range d.records() {
		o := event.PeekObject()
		if o.Get("type").Scalar() != "result" {
			continue
		}
		result, subtype, stop := o.Get("result"), o.Get("subtype").Scalar(), o.Get("stop_reason").Scalar()
		text, failure = cmp.Or(o.Get("structured_output").JSON(), "null"), ""
		if text == "null" {
			text = answerText(result)
		} else if !strings.Contains(result.Scalar(), "{") { // Words beside the structured output, and no copy of it.
			text = result.Scalar() + "\n" + text
		}
		switch {
		case strings.HasPrefix(subtype, "error"):
			failure = "the run ended with " + excerpt(subtype)
		case o.Get("is_error").Bool():
			failure = cmp.Or(excerpt(result.Scalar()), unexplainedFailure)
		case !slices.Contains(normalStops, tree.Fold(stop)):
			failure = "the model stopped early: stop_reason is " + excerpt(stop)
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
				text = item.Peek("text").Scalar()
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
