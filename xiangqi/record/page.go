package record

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// pageStart matches a web page or a piece of one: markup comes first, or a <br>
// ends the first line. PGN may hold markup too, but only in tags and comments.
var pageStart = regexp.MustCompile(`(?i)^(<[a-z!?]|(\[[^\]\n]*"\])?[^{\["\n]*<br\b)`)

// openPage returns the parser of the games that a web page shows.
func openPage(src *source) (parser, error) {
	if src.index(0, dhtmlOpen+"_") >= 0 {
		return (&dhtmlParser{src: src}).next, nil
	}
	if !errors.Is(src.err, io.EOF) {
		return nil, src.err
	}
	next := newTextParser(newSource(bytes.NewReader(pageText(src.text)), src.limit))
	return func() (*draft, error) {
		d, err := next()
		if err == nil {
			d.origin = origin{format: formatOther, from: mark{line: 1}, to: mark{line: 1}, size: d.size}
		}
		return d, err
	}, nil
}

// pageText returns the text that a browser shows, with a line for each block.
func pageText(page string) (text []byte) {
	endLine := func() {
		if len(text) > 0 && text[len(text)-1] != '\n' {
			text = append(text, '\n')
		}
	}
	hidden := false
	for tokens := html.NewTokenizer(strings.NewReader(page)); tokens.Next() != html.ErrorToken; {
		token := tokens.Token()
		if token.Type == html.TextToken && !hidden {
			if rest, ok := strings.CutPrefix(token.Data, "\n"); ok {
				endLine()
				token.Data = rest
			}
			text = append(text, token.Data...)
		}
		hidden = false
		switch token.DataAtom {
		case atom.Script, atom.Style, atom.Title:
			hidden = token.Type == html.StartTagToken
		case atom.Td, atom.Th:
			text = append(text, ' ')
		case atom.Br, atom.P, atom.Div, atom.Li, atom.Tr, atom.Table, atom.Pre, atom.Textarea, atom.Blockquote, atom.Hr,
			atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Dt, atom.Dd, atom.Section, atom.Article:
			endLine()
		}
	}
	return text
}
