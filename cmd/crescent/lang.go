package main

import (
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crescent/crescent/internal/chinese"
	"github.com/crescent/crescent/internal/msg"
)

// A langFlag is the value of --lang, which every command takes.
type langFlag struct{ chinese bool }

func registerLang(root *cobra.Command) {
	root.PersistentFlags().Var(new(langFlag), "lang", "the language of events, errors and PGN comments")
}

func (l *langFlag) Type() string { return "en|zh" }

func (l *langFlag) String() string {
	if l.chinese {
		return "zh"
	}
	return "en"
}

func (l *langFlag) Set(text string) error {
	// A locale, such as zh-CN or zh_CN.UTF-8, counts as its language.
	language, _, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(text), "_", "-"), "-")
	if language != "en" && language != "zh" {
		return msg.Errorf("unknown language %q: want en or zh", text)
	}
	l.chinese = language == "zh"
	return nil
}

func speaksChinese(cmd *cobra.Command) bool {
	f := cmd.Flag("lang")
	return f != nil && f.Value.String() == "zh"
}

// translator returns the function that puts an English message into the language of --lang.
func translator(cmd *cobra.Command) func(string) string {
	if speaksChinese(cmd) {
		return chinese.Translate
	}
	return func(message string) string { return message }
}

// commentTranslator is like translator for the comments of a record. For English it is nil.
func commentTranslator(cmd *cobra.Command) func(string) string {
	if speaksChinese(cmd) {
		return chinese.TranslateComment
	}
	return nil
}

// localize puts a command's notes and warnings into the language of --lang, and so
// its output, where that is a report for people. Events are translated by their printer.
func localize(cmd *cobra.Command) {
	if !speaksChinese(cmd) {
		return
	}
	cmd.SetErr(chineseWriter{cmd.ErrOrStderr()})
	asJSON, _ := cmd.Flags().GetBool("json") // false for a command without the flag
	if !asJSON && slices.Contains([]string{"move", "read", "analyze"}, cmd.Name()) {
		cmd.SetOut(chineseWriter{cmd.OutOrStdout()})
	}
}

// A chineseWriter translates each write, which should hold whole lines.
type chineseWriter struct{ w io.Writer }

func (c chineseWriter) Write(p []byte) (int, error) {
	if _, err := io.WriteString(c.w, chinese.Translate(string(p))); err != nil {
		return 0, err
	}
	return len(p), nil
}
