package script

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"go.starlark.net/resolve"
	"go.starlark.net/syntax"

	"nimpass/internal/script/python"
)

// This file deals with the globals that nothing reads. Such a global changes nothing. If its author seems to have meant
// it to change the game, as with def Legal or misere = True, the script is refused. Otherwise the global gets a note.

// lineOfGlobal returns the number of the line that first sets the named global, or 0 if there is no such global.
func lineOfGlobal(file *syntax.File, name string) (line int32) {
	module, _ := file.Module.(*resolve.Module)
	for _, global := range module.Globals {
		if global.First.Name == name {
			line = global.First.NamePos.Line
		}
	}
	return line
}

func isGlobal(name *syntax.Ident) bool {
	binding, ok := name.Binding.(*resolve.Binding)
	return ok && binding.Scope == resolve.Global
}

// A definition is a place where a def or an assignment sets a global.
type definition struct {
	name    string
	line    int32
	isTruth bool // whether the value is written as True, False or a comparison
	isRead  bool // whether the script reads the global anywhere
}

func definitionsOf(file *syntax.File) (all []definition) {
	isTarget, read := make(map[*syntax.Ident]bool), make(map[string]bool)
	define := func(name *syntax.Ident, value syntax.Expr) {
		if isGlobal(name) {
			isTarget[name] = true
			all = append(all, definition{name: name.Name, line: name.NamePos.Line, isTruth: python.IsTruthValue(value)})
		}
	}
	for _, statement := range file.Stmts {
		own := "" // A function that only calls itself is still unread.
		if def, ok := statement.(*syntax.DefStmt); ok {
			own = def.Name.Name
		}
		syntax.Walk(statement, func(node syntax.Node) bool {
			switch node := node.(type) {
			case *syntax.DefStmt:
				define(node.Name, nil)
			case *syntax.AssignStmt:
				if node.Op == syntax.EQ { // xs += [1] reads xs, and may change a list that has another name too.
					eachTarget(node.LHS, node.RHS, define)
				}
			case *syntax.Ident:
				read[node.Name] = read[node.Name] || isGlobal(node) && !isTarget[node] && node.Name != own
			}
			return true
		})
	}
	for i := range all {
		all[i].isRead = read[all[i].name]
	}
	return all
}

// checkGlobals refuses a script with an unread global that was meant to have an effect, and sends a note about each
// other unread global.
func (i *interpreter) checkGlobals(file *syntax.File, s shape) *failure {
	readByNimpass := append([]string{s.Function}, s.Optional...)
	if s.Coordinates == nil {
		readByNimpass = append(readByNimpass, "heaps")
	}
	influential := influentialGlobals(file, readByNimpass)
	var harmless []definition
	for _, d := range definitionsOf(file) {
		if d.name == "heaps" && d.isTruth && s.Coordinates == nil {
			return i.refusal(d.line, "heaps is a truth value, but must be the largest number of heaps", "heaps = 2, say")
		}
		if !influential[d.name] && strings.Contains(","+i.Settings, ","+d.name+"=") {
			return i.refusalOfSetting(d, s)
		}
		if d.isRead || slices.Contains(readByNimpass, d.name) {
			continue
		}
		unread := "neither the script nor nimpass reads " + d.name
		switch meant := intendedName(d.name); {
		case meant != "":
			return i.refusal(d.line, unread+", so it would not change the game", adviceOnName(d.name, meant, s))
		case d.isTruth:
			return i.refusal(d.line, unread+", so it would switch nothing on or off",
				"delete it, or test it in the script. The rules of play are chosen with --rules")
		case !strings.HasPrefix(d.name, "_"):
			harmless = append(harmless, d)
		}
	}
	for _, d := range harmless {
		const text = "%s:%d: neither the script nor nimpass reads %s, so it changes nothing."
		i.send(message{Note: &note{"unread " + d.name, fmt.Sprintf(text, i.Path, d.line, d.name)}})
	}
	return nil
}

// refusalOfSetting returns the failure for a constant that the command sets, but that has no influence on the game.
func (i *interpreter) refusalOfSetting(d definition, s shape) *failure {
	const cause = "the command sets the constant %s, but %s, so every value would give the same game"
	if d.isRead {
		return i.refusal(d.line, fmt.Sprintf(cause, d.name, "only unused code reads it"),
			fmt.Sprintf("use %s in %s, or in a function or a global that %[2]s uses", d.name, s.Function))
	}
	return i.refusal(d.line, fmt.Sprintf(cause, d.name, "nothing reads it"),
		fmt.Sprintf("use %s in the script. A function that sets %[1]s has a variable of its own, "+
			"and does not read the constant", d.name))
}

var wordOfName = regexp.MustCompile(`\p{Lu}*[^\p{Lu}_\d]+|\p{Lu}+`)

// intendedName returns the name of nimpass's that an unread global looks like, or "misere", or else "". It overlooks
// letter case, underscores and one slip of typing. It also knows names such as is_legal and maxHeaps by one word.
func intendedName(name string) string {
	name = strings.NewReplacer("è", "e", "È", "E", "é", "e").Replace(name)
	joined := strings.ToLower(strings.ReplaceAll(name, "_", ""))
	for _, known := range []string{"leaves", "moves", "options", "legal", "may_pass", "heaps", "misere"} {
		if isNear(joined, strings.ReplaceAll(known, "_", "")) {
			return known
		}
	}
	for _, word := range append(wordOfName.FindAllString(name, -1), joined) {
		switch strings.ToLower(word) {
		case "legal", "illegal", "islegal":
			return "legal"
		case "pass", "passes", "passing", "canpass", "allowpass":
			return "may_pass"
		case "heaps", "nheaps", "numheaps", "maxheaps":
			return "heaps"
		case "misere":
			return "misere"
		}
	}
	return ""
}

// isNear reports whether two words differ by at most one letter, or only by two letters that have changed places.
func isNear(a, b string) bool {
	distance := levenshtein.ComputeDistance(a, b)
	return distance <= 1 || distance == 2 && slices.Equal(slices.Sorted(slices.Values([]rune(a))),
		slices.Sorted(slices.Values([]rune(b))))
}

// adviceOnName says what to write in place of an unread global that looks like the name meant.
func adviceOnName(name, meant string, s shape) string {
	parameters := "board"
	if s.Coordinates != nil {
		parameters = strings.Join(s.Coordinates, ", ")
	}
	switch {
	case meant == "misere":
		return "delete it. For misère play, ask for --rules misere or misere_restrictive"
	case meant == "may_pass":
		return fmt.Sprintf("def may_pass(%s), for a pass of the game's own. Otherwise delete %s", parameters, name)
	case meant == "legal" && s.Coordinates == nil:
		return fmt.Sprintf("have %s list only legal moves, or delete %s. "+
			"nimpass calls legal only in a script that defines options", s.Function, name)
	case meant == "legal":
		return fmt.Sprintf("def legal(%s), to say which states are positions. Otherwise delete %s", parameters, name)
	case meant == "heaps" && s.Coordinates != nil:
		return "delete it. A state has one coordinate for each parameter of options"
	case meant == "heaps":
		return "heaps = N, spelt just so, if a board has at most N heaps. Otherwise delete " + name
	}
	return fmt.Sprintf("use %s in %s, or delete it. nimpass takes the moves of this script from %[2]s alone",
		name, s.Function)
}
