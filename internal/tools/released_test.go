package tools

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"reflect"
	"strings"
	"testing"

	"github.com/agentdeck/agentdeck/internal/tools/released"
)

// declared returns the exported objects of the binary's own packages that wanted accepts.
func declared(t *testing.T, wanted func(path string) bool) (objects []types.Object) {
	out, err := exec.Command("go", "list", "-export", "-deps", "-f", "{{.ImportPath}}\t{{.Export}}", module+"cmd/agentdeck").Output()
	if err != nil {
		t.Fatal(err)
	}
	exports := map[string]string{}
	for line := range strings.Lines(string(out)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), "\t")
		exports[path] = file
	}
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	for path := range exports {
		if name, ours := strings.CutPrefix(path, module); !ours || !wanted(name) {
			continue
		}
		pkg, err := compiled.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range pkg.Scope().Names() {
			if token.IsExported(name) {
				objects = append(objects, pkg.Scope().Lookup(name))
			}
		}
	}
	return objects
}

// describe leaves out the names of parameters, which may change.
func describe(kind types.Type) string {
	if signature, ok := kind.(*types.Signature); ok {
		unnamed := func(tuple *types.Tuple) *types.Tuple {
			var variables []*types.Var
			for variable := range tuple.Variables() {
				variables = append(variables, types.NewParam(0, nil, "", variable.Type()))
			}
			return types.NewTuple(variables...)
		}
		kind = types.NewSignatureType(nil, nil, nil, unnamed(signature.Params()), unnamed(signature.Results()), signature.Variadic())
	}
	return types.TypeString(kind, (*types.Package).Name)
}

// fieldsOf visits a struct's exported fields, those of embedded structs included.
func fieldsOf(kind types.Type, visit func(field *types.Var, tag reflect.StructTag)) {
	fields, _ := kind.Underlying().(*types.Struct)
	for i := 0; fields != nil && i < fields.NumFields(); i++ {
		if field := fields.Field(i); field.Embedded() {
			fieldsOf(field.Type(), visit)
		} else if field.Exported() {
			visit(field, reflect.StructTag(fields.Tag(i)))
		}
	}
}

func TestReleasedGoNames(t *testing.T) {
	var names []string
	for _, object := range declared(t, func(path string) bool { return !strings.Contains(path, "/") }) {
		name := object.Pkg().Name() + "." + object.Name()
		if _, isType := object.(*types.TypeName); !isType {
			names = append(names, name+" "+describe(object.Type()))
			continue
		}
		names = append(names, name)
		member := func(m types.Object) { names = append(names, name+"."+m.Name()+" "+describe(m.Type())) }
		fieldsOf(object.Type(), func(field *types.Var, _ reflect.StructTag) { member(field) })
		for _, receiver := range []types.Type{object.Type(), types.NewPointer(object.Type())} {
			for method := range types.NewMethodSet(receiver).Methods() {
				if method.Obj().Exported() {
					member(method.Obj())
				}
			}
		}
	}
	released.Check(t, "go", names)
}

func TestReleasedJSON(t *testing.T) {
	var names []string
	for _, object := range declared(t, func(path string) bool { return path == "internal/api" || path == "internal/doctor" }) {
		switch object := object.(type) {
		case *types.Const:
			if kind, named := object.Type().(*types.Named); named {
				names = append(names, fmt.Sprint(kind.Obj().Name(), " = ", object.Val().ExactString()))
			}
		case *types.TypeName:
			fieldsOf(object.Type(), func(field *types.Var, tag reflect.StructTag) {
				if key, _, _ := strings.Cut(tag.Get("json"), ","); key != "" && key != "-" {
					names = append(names, object.Name()+"."+key+" "+strings.ReplaceAll(describe(field.Type()), "api.", ""))
				}
			})
		}
	}
	released.Check(t, "json", names)
}
