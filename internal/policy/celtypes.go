package policy

import (
	"encoding/json"
	"maps"
	"math"
	"reflect"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"
	"k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/version"
	apiservercel "k8s.io/apiserver/pkg/cel"
	"k8s.io/apiserver/pkg/cel/environment"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/nodegate/nodegate/apis/v1alpha1"
)

const varObject, varOldObject = "object", "oldObject"

// celObject is what an expression sees. It has nothing that admission, a cache and a manifest could disagree on, such as status.
type celObject[Spec any] struct {
	Kind     v1alpha1.GuardedKind `json:"kind"`
	Metadata celMetadata          `json:"metadata"`
	Spec     Spec                 `json:"spec"`
}

type celMetadata struct {
	Name        string            `json:"name"`
	Namespace   string            `json:"namespace,omitempty"`
	Labels      map[string]string `json:"labels,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
}

// Environments take milliseconds to build, so each waits for its first expression.
var (
	// untypedEnv runs expressions. The typed ones only check them, so that a misspelt field is caught when it is written.
	untypedEnv = sync.OnceValue(func() *cel.Env { return newEnvSet(apiservercel.DynType).StoredExpressionsEnv() })
	typedEnvs  = map[v1alpha1.GuardedKind]func() *cel.Env{
		v1alpha1.KindEC2NodeClass: sync.OnceValue(typedEnv[v1alpha1.NodeClassSpec]),
		v1alpha1.KindLaunchClass:  sync.OnceValue(typedEnv[v1alpha1.LaunchClassSpec]),
		v1alpha1.KindCluster:      sync.OnceValue(typedEnv[clusterv1.ClusterSpec]),
		v1alpha1.KindClusterClass: sync.OnceValue(typedEnv[clusterv1.ClusterClassSpec]),
	}
)

func typedEnv[Spec any]() *cel.Env {
	object := declare(reflect.TypeFor[celObject[Spec]](), map[reflect.Type]bool{}).MaybeAssignTypeName("Object")
	return newEnvSet(object, object).NewExpressionsEnv()
}

func newEnvSet(object *apiservercel.DeclType, declared ...*apiservercel.DeclType) *environment.EnvSet {
	set, err := environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion()).Extend(environment.VersionedOptions{
		IntroducedVersion: version.MajorMinor(1, 0),
		EnvOptions:        []cel.EnvOption{cel.Variable(varObject, object.CelType()), cel.Variable(varOldObject, object.CelType())},
		DeclTypes:         declared,
	})
	runtime.Must(err)
	return set
}

// declare gives the CEL type of a Go type's JSON. What writes its own JSON, or holds itself, is dynamic.
func declare(t reflect.Type, enclosing map[reflect.Type]bool) *apiservercel.DeclType {
	if enclosing[t] || reflect.PointerTo(t).Implements(reflect.TypeFor[json.Marshaler]()) {
		return apiservercel.DynType
	}
	switch t.Kind() {
	case reflect.Pointer:
		return declare(t.Elem(), enclosing)
	case reflect.String:
		return apiservercel.StringType
	case reflect.Bool:
		return apiservercel.BoolType
	case reflect.Int32, reflect.Int64:
		return apiservercel.IntType
	case reflect.Slice:
		return apiservercel.NewListType(declare(t.Elem(), enclosing), math.MaxInt32)
	case reflect.Map:
		return apiservercel.NewMapType(apiservercel.StringType, declare(t.Elem(), enclosing), math.MaxInt32)
	case reflect.Struct:
		enclosing[t] = true
		defer delete(enclosing, t)
		fields := map[string]*apiservercel.DeclField{}
		for field := range t.Fields() {
			declared := declare(field.Type, enclosing)
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name == "" {
				maps.Copy(fields, declared.Fields)
			} else {
				fields[name] = apiservercel.NewDeclField(name, declared, false, nil, nil)
			}
		}
		return apiservercel.NewObjectType("object", fields)
	default:
		return apiservercel.DynType
	}
}
