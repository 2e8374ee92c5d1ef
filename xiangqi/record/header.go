package record

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/crescent/crescent/xiangqi"
)

// wholeLine reads a line that is not movetext, or the start of one, and reports
// whether it did. It consumes nothing if the line belongs to the next game.
func (p *textParser) wholeLine() bool {
	line := p.src.peekLine()
	r, _ := first(line)
	number := scanNumber(line)
	playing := len(p.main.moves) > 0
	switch {
	case p.startsAfresh(line):
		p.done = true
	case number.dotted && playing && isMoveNumber(number, line, p.number), len(p.nest) > 0 && r != '[':
		return false
	case startsWithTag(line), !playing && startsWithBareTag(line):
		p.tagPair()
	case r == '%', strings.HasPrefix(line, "```"):
		p.src.takeLine()
	case p.wxfStart(line), p.position(line), p.keyLine(line):
	case p.isMovetext(line):
		return false
	case !playing && p.movesAfterTitle(line):
	case strings.ContainsFunc(line, isAlphanumeric), strings.ContainsFunc(line, isSign):
		p.remark(p.takeProse(line))
	default:
		p.src.take(len(line))
	}
	return true
}

// isMoveNumber tells the number of a move from the start of a date or a time.
func isMoveNumber(number moveNumber, line string, previous int) bool {
	r, _ := first(line[number.size:])
	return !isDigit(r) || number.value == previous+1
}

// takeProse consumes a line of prose, but for a comment that opens in it.
func (p *textParser) takeProse(line string) string {
	if i := strings.IndexAny(line, "{}"); i > 0 && p.solid {
		p.lineStart = false
		return p.src.take(i)
	}
	return p.src.takeLine()
}

func (p *textParser) isMovetext(line string) bool {
	r, _ := first(line)
	playing := len(p.main.moves) > 0
	if _, n := scanResult(line); n > 0 {
		// Before any move, "* " is as likely to begin an item of a list.
		rest := skipSpace(line[n:])
		return playing || rest == "" || rest[0] == '{' || rest[0] == '['
	}
	number, word := scanNumber(line), firstWord(line)
	switch {
	case strings.ContainsRune("{};", r), strings.HasPrefix(line, "/*"), holdsMoves(line):
		return true
	case !p.solid:
		// A first move, whatever follows it.
		return number.dotted && number.value == 1 && (startsWithMove(skipNumber(line)) || isDamagedMove(firstWord(skipNumber(line)+" ")))
	case number.dotted && isMoveNumber(number, line, p.number):
		return true
	case playing && strings.ContainsRune("()$!?", r):
		return true
	case playing && startsWithMove(line):
		_, n := scanMove(line)
		return !runsOn(line[n:])
	}
	return isAlphanumeric(r) && !isDigit(r) && isDamagedMove(word) && (playing || word == trimSpace(line))
}

// movesAfterTitle reads the words before a first move in the middle of a line.
func (p *textParser) movesAfterTitle(line string) bool {
	for i, r := range line {
		if plain(r) != '1' || i == 0 {
			continue
		}
		before, _ := utf8.DecodeLastRuneInString(line[:i])
		if rest := line[i:]; !isDigit(plain(before)) && scanNumber(rest).value == 1 && scanNumber(rest).dotted && startsWithMove(skipNumber(rest)) {
			if !holdsMoves(rest) {
				return false
			}
			p.comment(p.src.take(i))
			p.lineStart = false
			return true
		}
	}
	return false
}

// cutTagName returns the name in "[Name value" and what follows it.
func cutTagName(s string) (name, rest string) {
	r, n := first(s)
	if r != '[' {
		return "", s
	}
	s = strings.TrimLeft(s[n:], " \t")
	rest = strings.TrimLeftFunc(s, isNameRune)
	return s[:len(s)-len(rest)], strings.TrimLeft(rest, " \t\u00a0\u3000")
}

func startsWithTag(s string) bool {
	name, rest := cutTagName(s)
	r, _ := first(rest)
	return name != "" && r == '"'
}

// startsWithBareTag recognises a familiar tag whose value lacks its quotes.
func startsWithBareTag(line string) bool {
	name, _ := cutTagName(line)
	return headerKeys[strings.ToLower(name)] != "" && strings.HasSuffix(trimSpace(line), "]")
}

// tagPair reads a PGN tag, or ends the game if the tag belongs to the next.
func (p *textParser) tagPair() {
	s := p.src.peek(lookahead)
	name, rest := cutTagName(s)
	if _, again := p.tag(name); len(p.main.moves) > 0 || p.tagged && again && p.gap {
		p.done, p.lineStart = true, true
		return
	}
	if !p.solid { // what came before was text between games
		p.gameState = gameState{draft: new(draft)}
		p.from = p.src.mark
	}
	line := p.src.line
	p.src.take(len(s) - len(rest))
	p.setTag(name, p.tagValue(), line)
	p.solid, p.tagged, p.gap, p.lineStart = true, true, false, true
}

// tagValue reads up to the tag's closing bracket. Quotes inside the value are
// often not escaped, so only a quote before a bracket ends it.
func (p *textParser) tagValue() string {
	src := p.src
	if strings.HasPrefix(src.text, `"`) {
		for i := src.indexAny(1, "\"\\\n"); i >= 0; i = src.indexAny(i+1, "\"\\\n") {
			after := src.peek(i + lookahead)[i+1:]
			switch src.text[i] {
			case '\\':
				// A final backslash that was not escaped does not escape the quote.
				if strings.HasPrefix(after, `\`) || strings.HasPrefix(after, `"`) && !strings.HasPrefix(after, "\"]\n") {
					i++
				}
				continue
			case '"':
				if rest := strings.TrimLeft(after, " \t"); strings.HasPrefix(rest, "]") {
					return unquote(src.take(i + 1 + len(after) - len(rest) + 1)[1:i])
				}
				continue
			}
			// The value may run over a line, if it closes before another tag opens.
			if end := strings.IndexAny(after, "[]"); end > 0 && after[end-1:end+1] == `"]` {
				return unquote(src.take(i + end + 2)[1 : i+end])
			}
			break
		}
	}
	value := strings.TrimRight(trimSpace(src.takeLine()), "]］")
	return strings.Trim(trimSpace(value), `"“”„＂'`)
}

var unquoter = strings.NewReplacer(`\\`, `\`, `\"`, `"`)

func unquote(s string) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	return unquoter.Replace(s)
}

// wxfStart reads the "START{" before the moves of a WXF file.
func (p *textParser) wxfStart(line string) bool {
	if !hasPrefixFold(line, "START") {
		return false
	}
	s := p.src.peek(lookahead)
	rest, ok := strings.CutPrefix(skipSpace(s[len("START"):]), "{")
	if ok {
		p.src.take(len(s) - len(rest))
		p.solid, p.lineStart, p.format = true, false, formatOther
	}
	return ok
}

// position reads a bare FEN, or the "position" command of an engine protocol.
func (p *textParser) position(line string) bool {
	rest := line
	cut := func(word string) (ok bool) {
		if ok = firstWord(rest) == word; ok {
			rest = skipSpace(rest[len(word):])
		}
		return ok
	}
	cut("position")
	cut("fen")
	fen := ""
	if !cut("startpos") {
		if !startsLikeFEN(rest) {
			return false
		}
		fen, rest = cutFEN(rest)
	}
	if _, again := p.tag("FEN"); again || len(p.main.moves) > 0 {
		// After PGN moves, a FEN is a note on the final position.
		p.done = !p.tagged
		return p.done
	}
	cut("moves")
	p.setTag("FEN", fen, p.src.line)
	p.src.take(len(line) - len(rest))
	p.solid = true
	return true
}

// startsLikeFEN is true also of a FEN with a fault.
func startsLikeFEN(s string) bool {
	return strings.Count(firstWord(s), "/") >= xiangqi.NumRanks-2 && !strings.ContainsAny(firstWord(s), ":：.=")
}

// cutFEN splits s after the last field of the FEN that it starts with.
func cutFEN(s string) (fen, rest string) {
	rest = skipSpace(strings.TrimPrefix(strings.TrimPrefix(s[len(firstWord(s)):], "[]"), "[-]"))
	for range 5 {
		word := firstWord(rest)
		if word == "" || strings.Trim(word, "0123456789") != "" && (len(word) > 1 || !strings.Contains("wrbWRB-", word)) {
			break
		}
		rest = skipSpace(rest[len(word):])
	}
	return s[:len(s)-len(rest)], rest
}

// keyLine reads a header such as "RED  name" in a WXF file or "红方：name".
func (p *textParser) keyLine(line string) bool {
	key := line[:len(line)-len(strings.TrimLeftFunc(line, isNameRune))]
	value := skipSpace(line[len(key):])
	r, n := first(value)
	colon := r == ':'
	if colon {
		value = skipSpace(value[n:])
	}
	name := headerKeys[strings.ToLower(key)]
	if slices.Contains(positionKeys, strings.ToLower(key)) && startsLikeFEN(value) {
		name = "FEN"
	}
	playing := len(p.main.moves) > 0
	switch {
	case colon && (name == movesKey || name == "" && trimSpace(value) == "" && key != "" && !playing):
		p.src.take(len(line) - len(value))
		return true
	case name == "" || name == movesKey || p.tagged && (playing || name != "FEN"):
		return false
	case !colon && (key[0] >= utf8.RuneSelf || key != strings.ToUpper(key)):
		return false
	case playing && (name == p.firstKey || name == "Title" || name == "Format" || name == "FEN"):
		p.done = true
		return true
	}
	if _, again := p.tag(name); again && playing {
		return false
	}
	if p.firstKey == "" && !playing {
		p.firstKey = name
	}
	number := p.src.line
	p.src.take(len(line) - len(value))
	if name == "FEN" && value != "" {
		// Moves may follow on the same line.
		fen, _ := cutFEN(value)
		p.setTag(name, p.src.take(len(fen)), number)
		p.solid = true
		return true
	}
	value = trimSpace(p.src.takeLine())
	rating := ""
	if !colon && (name == "Red" || name == "Black") { // name; rating;;
		value, rating, _ = strings.Cut(value, ";")
		rating, _, _ = strings.Cut(rating, ";")
	}
	for _, tag := range []Tag{{name, trimSpace(value)}, {name + "Elo", trimSpace(rating)}} {
		if tag.Value != "" {
			p.setTag(tag.Name, tag.Value, number)
		}
	}
	return true
}

// positionKeys are ordinary words too, so they are keys only before a FEN.
var positionKeys = strings.Fields("position setup fen串 局面 初始局面 开始局面 開始局面 起始局面 盘面 盤面")

// movesKey stands for the keys after which the moves come.
const movesKey = "Moves"

// headerKeys gives the PGN tag for each key of the other formats, in lower case.
var headerKeys = func() map[string]string {
	keys := make(map[string]string)
	for name, others := range map[string]string{
		"Title":       "game 标题 標題",
		"Event":       "赛事 賽事 比赛 比賽 赛事名称 比赛名称",
		"EventType":   "赛事类型 賽事類型",
		"Site":        "place 地点 地點 比赛地点",
		"Date":        "日期 时间 時間 比赛日期",
		"Round":       "轮次 輪次",
		"Section":     "group 组别 組別",
		"Board":       "table 台次 臺次",
		"Red":         "redname 红方 紅方 红方姓名 红方棋手",
		"Black":       "blackname 黑方 黑方姓名 黑方棋手",
		"RedTeam":     "红队 紅隊 红方单位 红方团体",
		"BlackTeam":   "黑队 黑隊 黑方单位 黑方团体",
		"RedElo":      "redrating 红等级分 紅等級分",
		"BlackElo":    "blackrating 黑等级分 黑等級分",
		"RedTime":     "红方用时 紅方用時",
		"BlackTime":   "黑方用时 黑方用時",
		"TimeControl": "timerule 时间规则 時間規則 用时规则",
		"Result":      "结果 結果 比赛结果 棋局结果",
		"Termination": "endtype 结束方式 結束方式",
		"Opening":     "open 开局 開局 布局 佈局",
		"ECCO":        "",
		"Annotator":   "remark 解说 解說 评注 評註 讲评",
		"Author":      "作者 录入 錄入",
		"Source":      "来源 來源",
		"Category":    "class 分类 分類",
		"Type":        "棋谱类型 棋譜類型",
		"GameType":    "对局种类 對局種類",
		"Format":      "",
		"FEN":         "",
		movesKey:      "着法 著法 走法 棋谱 棋譜",
	} {
		for key := range strings.FieldsSeq(strings.ToLower(name) + " " + others) {
			keys[key] = name
		}
	}
	return keys
}()
