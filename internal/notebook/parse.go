package notebook

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// A cell is one cell of the file.
type cell struct {
	kind     string
	language string // set where an editor has overridden the notebook's
	lines    []codeLine
}

// A codeLine is a line of a cell, and the line of the file that holds it.
type codeLine struct {
	text     string
	fileLine int
}

// A reader decodes JSON and knows which line it has come to.
type reader struct {
	*json.Decoder
	content        []byte
	counted, lines int
}

func (r *reader) line() int {
	offset := int(r.InputOffset())
	r.lines += bytes.Count(r.content[r.counted:offset], []byte("\n"))
	r.counted = offset
	return r.lines + 1
}

// within calls each until the object or array that comes next has ended.
func (r *reader) within(opening json.Delim, each func() error) error {
	if token, err := r.Token(); err != nil || token != opening {
		return errors.Join(fmt.Errorf("line %d: expected %q", r.line(), opening), err)
	}
	return r.rest(each)
}

func (r *reader) rest(each func() error) error {
	for r.More() {
		if err := each(); err != nil {
			return err
		}
	}
	_, err := r.Token()
	return err
}

// object reads the keys that fields has, and skips the others.
func (r *reader) object(fields map[json.Token]func() error) error {
	return r.within('{', func() error {
		key, err := r.Token()
		if err != nil {
			return err
		}
		if read, ok := fields[key]; ok {
			return read()
		}
		return r.Decode(new(json.RawMessage))
	})
}

func readCells(content []byte) ([]cell, error) {
	content = bytes.TrimPrefix(content, []byte("\uFEFF"))
	r := &reader{Decoder: json.NewDecoder(bytes.NewReader(content)), content: content}
	var cells []cell
	err := r.object(map[json.Token]func() error{"cells": func() error {
		return r.within('[', func() error {
			c, err := r.cell()
			cells = append(cells, c)
			return err
		})
	}})
	return cells, err
}

func (r *reader) cell() (cell, error) {
	var c cell
	var metadata struct {
		VSCode struct{ LanguageID string }
	}
	err := r.object(map[json.Token]func() error{
		"cell_type": func() error { return r.Decode(&c.kind) },
		"metadata":  func() error { return r.Decode(&metadata) },
		"source": func() (err error) {
			c.lines, err = r.source()
			return err
		},
	})
	c.language = metadata.VSCode.LanguageID
	return c, err
}

// source reads a string, or an array of strings that are joined as they are. There
// is always a line after the last line break.
func (r *reader) source() ([]codeLine, error) {
	var lines []codeLine
	var last strings.Builder
	lastAt := 0 // where the text in last starts
	add := func(text string) {
		for part := range strings.Lines(text) {
			if last.Len() == 0 {
				lastAt = r.line()
			}
			part, ended := strings.CutSuffix(part, "\n")
			if last.WriteString(part); ended {
				lines = append(lines, codeLine{last.String(), lastAt})
				last.Reset()
			}
		}
	}
	token, err := r.Token()
	if err != nil {
		return nil, err
	}
	lastAt = r.line()
	if text, ok := token.(string); ok {
		add(text)
	} else if token != json.Delim('[') {
		return nil, fmt.Errorf("line %d: a cell's source is not text", r.line())
	} else {
		err = r.rest(func() error {
			var text string
			err := r.Decode(&text)
			add(text)
			return err
		})
	}
	return append(lines, codeLine{last.String(), lastAt}), err
}
