package nodeclass

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
	kubeletv1beta1 "k8s.io/kubelet/config/v1beta1"

	"github.com/nodegate/nodegate/internal/rules"
)

var (
	kubeletPath = specPath.Child("kubelet")

	kubeletTypes = jsonFields(reflect.TypeFor[kubeletv1beta1.KubeletConfiguration]())
	kubeletNames = slices.Sorted(maps.Keys(kubeletTypes))
)

// jsonFields gives the types of a struct's fields by their names in JSON.
func jsonFields(of reflect.Type) map[string]reflect.Type {
	types := map[string]reflect.Type{}
	for f := range of.Fields() {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		switch {
		case name == "" && f.Anonymous && f.Type.Kind() == reflect.Struct:
			maps.Copy(types, jsonFields(f.Type))
		case name != "" && name != "-":
			types[name] = f.Type
		}
	}
	return types
}

func kubeletFieldPath(name string) *field.Path {
	if alphanumerics.spells(name) && len(name) <= maxTagKeyLength {
		return kubeletPath.Child(name)
	}
	return rules.Key(kubeletPath, name)
}

// eachKubeletField makes a check of the whole spec from a check of one field. A null field is absent.
func eachKubeletField(check func(in *Input, name string, raw []byte) []finding) func(*Input) []finding {
	return func(in *Input) (found []finding) {
		for name := range in.Spec.Kubelet {
			if raw := kubeletField(in, name); raw != nil {
				found = append(found, check(in, name, raw)...)
			}
		}
		return found
	}
}

func kubeletField(in *Input, name string) []byte {
	raw := in.Spec.Kubelet[name].Raw
	if len(raw) == 0 || string(raw) == "null" {
		return nil
	}
	return raw
}

// kubeletValue is false for a field that is absent or of another type, which has a rule of its own.
func kubeletValue[T any](in *Input, name string) (T, bool) {
	var zero T
	raw := kubeletField(in, name)
	if raw == nil {
		return zero, false
	}
	var value T
	if json.Unmarshal(raw, &value) != nil {
		return zero, false
	}
	return value, true
}

// kubeletMap leaves out null entries, which the API server drops.
func kubeletMap(in *Input, name string) (map[string]*string, bool) {
	entries, ok := kubeletValue[map[string]*string](in, name)
	maps.DeleteFunc(entries, func(_ string, value *string) bool { return value == nil })
	return entries, ok
}

// eachKubeletEntry makes a check of the whole spec from a check of one entry of the named maps.
func eachKubeletEntry(check func(name, key, value string) (problem, fix string), names ...string) func(*Input) []finding {
	return func(in *Input) (found []finding) {
		for _, name := range names {
			entries, _ := kubeletMap(in, name)
			for key, value := range entries {
				if problem, fix := check(name, key, *value); problem != "" {
					found = append(found, finding{Path: kubeletEntryPath(name, key), Problem: problem, Fix: fix, Subject: subject(name, key)})
				}
			}
		}
		return found
	}
}

func kubeletEntryPath(name, key string) *field.Path { return rules.Key(kubeletPath.Child(name), key) }
