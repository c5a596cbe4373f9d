package verdict

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
	"github.com/reviewpost/reviewpost/verdict/internal/tree"
)

// This file takes the answer out of the events that a tool prints, one on each line.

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

// streamOf returns the opener of the stream that starts with an event, or nil.
func streamOf(event *tree.Object) opener {
	for _, stream := range streams {
		if slices.Contains(stream.types, event.Look("type").Scalar()) && !event.Has("body", "line") {
			return stream.open
		}
	}
	return nil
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
		text = cmp.Or(o.Get("structured_output").JSON(), "null")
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
