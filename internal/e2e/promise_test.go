//go:build unix

package e2e

import (
	"encoding/csv"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	kit "nimpass/internal/testkit"
)

// The files in this folder were recorded from the release, by make record.
const released = "testdata/release-1.0.0/"

func formatFixtures(t *testing.T) []string {
	dir, err := filepath.Abs(root + "/schema/testdata")
	kit.Must(t, err)
	paths, err := filepath.Glob(dir + "/format*/*.db")
	if err != nil || len(paths) < 5 {
		t.Fatalf("found only the fixtures %q: %v", paths, err)
	}
	return paths
}

// The fixtures are never rebuilt.
func TestReleasedFilesOpenVerifyAndRemake(t *testing.T) {
	for _, path := range formatFixtures(t) {
		dir, old := t.TempDir(), kit.OpenFile(t, path).About
		sh(t, dir, old.Command())
		contains(t, sh(t, dir, "nimpass info"), old.Entries()["digest"])
		contains(t, sh(t, dir, "nimpass verify -d '"+path+"'"), "is right", old.Entries()["digest"])
	}
}

// releasedCalls has every query of the release, and every parameter of each.
var releasedCalls = []string{
	"clues", "clues --rule plain", "compare 3 1+2", "compare --a 2+2 --b 0 --rule plain", "components", "components --rule plain",
	"differences restrictive plain", "differences --rule-a plain --rule-b plain", "groups", "groups --rule plain",
	"heaps 0", "heaps 1 --rule plain", "heaps --value 1 --nim-sum 0", "heaps 0 --heap-count 2", "heaps 0 --counters 7",
	"heaps 0 --contains 3", "heaps 0 --contains 0", "heaps 0 --contains 999", "known-results",
	"losses", "losses --rule plain --heap-count 2", "options 0", "options 2+3", "options --heaps 3+3 --rule plain",
	"predictors", "predictors --rule plain", "sequence", "sequence --rule plain", "value 0", "value 1+2", "value --heaps 4,3", "value 999",
	"winning-moves 0", "winning-moves 2+3", "winning-moves 1+1", "winning-moves 1+3 --rule plain",
	"witnesses", "witnesses --rule plain", "witnesses --nim-sum 3",
}

// recordedRows is how much of a long answer is kept as text. The rest is held by its hash.
const recordedRows = 40

// transcribe keeps that many leading columns, since a later release may add more. With 0 it keeps all.
func transcribe(t *testing.T, dir, call string, columns int) string {
	p := prepare(t, dir, strings.Fields("nimpass query -f csv "+call)...)
	p.Stderr = nil
	kit.Must(t, p.Start())
	if status := p.wait(); status != 0 {
		return fmt.Sprintf("[exit %d]\n", status)
	}
	rows, err := csv.NewReader(&p.out).ReadAll()
	kit.Must(t, err)
	lines := make([]string, len(rows))
	for i, row := range rows {
		if columns > 0 {
			row = row[:min(columns, len(row))]
		}
		lines[i] = strings.Join(row, ",") + "\n"
	}
	if len(lines) > recordedRows {
		rest := lines[recordedRows:]
		lines = append(lines[:recordedRows:recordedRows], fmt.Sprintf("[%d more rows, SHA-256 %s]\n", len(rest), sha([]byte(strings.Join(rest, "")))))
	}
	return strings.Join(lines, "")
}

// Each released answer must come from the released file, and from one built today.
func TestReleasedAnswers(t *testing.T) {
	for _, name := range []string{"default", "kayles", "moves-view", "partial"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			fixture, record := root+"/schema/testdata/format1/"+name+".db", released+name+".txt"
			old, remade := t.TempDir(), t.TempDir()
			kit.Must(t, os.WriteFile(old+"/nimpass.db", kit.Read(t, fixture), 0o600))
			if *recordFrom != "" {
				var text string
				for _, call := range releasedCalls {
					text += "$ " + call + "\n" + transcribe(t, old, call, 0)
				}
				kit.Must(t, os.WriteFile(record, []byte(text), 0o644))
			}
			sh(t, remade, kit.Open(t, fixture).Command())
			sections := strings.Split(string(kit.Read(t, record)), "$ ")[1:]
			if len(sections) != len(releasedCalls) {
				t.Fatalf("%s has %d answers", record, len(sections))
			}
			for _, section := range sections {
				call, want, _ := strings.Cut(section, "\n")
				header, _, _ := strings.Cut(want, "\n")
				for _, dir := range []string{old, remade} {
					got := transcribe(t, dir, call, strings.Count(header, ",")+1)
					kit.Equal(t, call, strings.Split(got, "\n"), strings.Split(want, "\n"))
				}
			}
		})
	}
}

func TestReleasedGoAPI(t *testing.T) {
	now := exportedAPI(t)
	if *recordFrom != "" {
		kit.Must(t, os.WriteFile(released+"api.txt", []byte(strings.Join(now, "\n")+"\n"), 0o644))
	}
	for feature := range strings.Lines(string(kit.Read(t, released+"api.txt"))) {
		if !slices.Contains(now, strings.TrimSpace(feature)) {
			t.Errorf("this is gone or changed: %s", feature)
		}
	}
}

// exportedAPI has a line for each thing that a program can rely on.
func exportedAPI(t *testing.T) (features []string) {
	archives := make(map[string]string)
	for line := range strings.Lines(sh(t, source(), `CGO_ENABLED=0 go list -trimpath -export -deps -f '{{.ImportPath}} {{.Export}}' ./build`)) {
		path, archive, _ := strings.Cut(strings.TrimSpace(line), " ")
		archives[path] = archive
	}
	packages := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(archives[path]) })
	for _, name := range []string{"build", "engine", "queries", "schema"} {
		p, err := packages.Import("nimpass/" + name)
		kit.Must(t, err)
		for _, member := range p.Scope().Names() {
			if object := p.Scope().Lookup(member); object.Exported() {
				features = append(features, featuresOf(name+"."+member, object)...)
			}
		}
	}
	return features
}

func featuresOf(name string, object types.Object) []string {
	switch object := object.(type) {
	case *types.Const:
		if name == "build.Version" { // it names the release
			return []string{"const " + name + " " + spell(object.Type())}
		}
		return []string{"const " + name + " " + spell(object.Type()) + " = " + object.Val().ExactString()}
	case *types.Func:
		return []string{"func " + name + spell(object.Type())}
	case *types.Var:
		return []string{"var " + name + " " + spell(object.Type())}
	}
	var features []string
	switch shape := object.Type().Underlying().(type) {
	case *types.Struct:
		features = append(features, "type "+name+" struct")
		for i := range shape.NumFields() {
			if field := shape.Field(i); field.Exported() {
				features = append(features, strings.TrimSpace(fmt.Sprint("field ", name, ".", field.Name(), " ", spell(field.Type()), " ", shape.Tag(i))))
			}
		}
	case *types.Interface:
		features = append(features, "type "+name+" interface")
	default:
		features = append(features, "type "+name+" "+spell(shape))
	}
	if types.Comparable(object.Type()) {
		features = append(features, "comparable "+name)
	}
	for i, receiver := range []types.Type{object.Type(), types.NewPointer(object.Type())} {
		for method := range types.NewMethodSet(receiver).Methods() {
			if method.Obj().Exported() {
				features = append(features, "method "+strings.Repeat("*", i)+name+"."+method.Obj().Name()+spell(method.Type()))
			}
		}
	}
	return features
}

// spell leaves out the names of parameters, on which no program can rely.
func spell(t types.Type) string {
	signature, ok := t.(*types.Signature)
	if !ok {
		return types.TypeString(t, (*types.Package).Name)
	}
	var text string
	for i, tuple := range []*types.Tuple{signature.Params(), signature.Results()} {
		var parts []string
		for v := range tuple.Variables() {
			parts = append(parts, spell(v.Type()))
		}
		if i == 0 && signature.Variadic() {
			parts = append(parts, "variadic")
		}
		text += "(" + strings.Join(parts, ", ") + ")"
	}
	return text
}
