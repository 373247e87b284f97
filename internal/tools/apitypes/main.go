// Command apitypes prints the wire types of internal/api as TypeScript.
// It reads the source rather than using reflect, which cannot see constants.
package main

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"log"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
)

func main() {
	pkg, err := load("internal/api")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("// Generated from internal/api by scripts/generate. Do not edit.")
	var objects []types.Object
	for _, name := range pkg.Scope().Names() {
		if object := pkg.Scope().Lookup(name); object.Exported() {
			objects = append(objects, object)
		}
	}
	slices.SortFunc(objects, func(a, b types.Object) int { return int(a.Pos() - b.Pos()) })
	for _, object := range objects {
		switch object := object.(type) {
		case *types.TypeName:
			printType(object, objects)
		case *types.Const:
			if _, untyped := object.Type().(*types.Basic); untyped {
				fmt.Printf("\nexport const %s = %s;\n", object.Name(), object.Val().ExactString())
			}
		}
	}
}

func load(dir string) (*types.Package, error) {
	paths, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		return nil, err
	}
	positions := token.NewFileSet()
	var files []*ast.File
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(positions, path, nil, 0)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	config := types.Config{Importer: importer.Default()}
	return config.Check(dir, positions, files, nil)
}

func printType(name *types.TypeName, all []types.Object) {
	fields, isStruct := name.Type().Underlying().(*types.Struct)
	if !isStruct {
		fmt.Printf("\nexport type %s =", name.Name())
		for _, object := range all {
			if constant, ok := object.(*types.Const); ok && constant.Type() == name.Type() {
				fmt.Printf("\n  | %s", constant.Val().ExactString())
			}
		}
		fmt.Println(";")
		return
	}
	fmt.Printf("\nexport interface %s {\n", name.Name())
	for i := range fields.NumFields() {
		key, options, _ := strings.Cut(reflect.StructTag(fields.Tag(i)).Get("json"), ",")
		if key == "-" {
			continue
		}
		kind := typeScript(fields.Field(i).Type())
		if strings.Contains(options, "omit") {
			key, kind = key+"?", strings.TrimSuffix(kind, " | null")
		}
		fmt.Printf("  %s: %s;\n", key, kind)
	}
	fmt.Println("}")
}

func typeScript(kind types.Type) string {
	switch kind := types.Unalias(kind).(type) {
	case *types.Pointer:
		return typeScript(kind.Elem()) + " | null"
	case *types.Slice:
		return typeScript(kind.Elem()) + "[]"
	case *types.Named:
		switch kind.Obj().Pkg().Name() {
		case "api":
			return kind.Obj().Name()
		case "time":
			return "string"
		}
	case *types.Basic:
		switch {
		case kind.Info()&types.IsString != 0:
			return "string"
		case kind.Info()&types.IsBoolean != 0:
			return "boolean"
		}
		return "number"
	}
	return "unknown"
}
