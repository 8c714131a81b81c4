package nodeclass

import (
	"regexp"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/nodegate/nodegate/internal/rules"
)

const maxCompiledLength = 1024

var (
	numberVariables = []string{"vcpus", "memory_mib", "default_enis", "ips_per_eni", "max_pods"}
	// Nested macros can double a type at each level, so checking them has no bound.
	macroCall = regexp.MustCompile(`\b(has|all|exists|exists_one|map|filter)\s*\(`)
)

// expressionEnv declares what Karpenter offers an expression. Nothing is evaluated here.
var expressionEnv = sync.OnceValues(func() (*cel.Env, error) {
	options := []cel.EnvOption{cel.ClearMacros(), cel.Variable("instance_type", cel.StringType)}
	for _, name := range numberVariables {
		options = append(options, cel.Variable(name, cel.IntType))
	}
	for _, function := range []string{"min", "max"} {
		options = append(options, cel.Function(function,
			cel.Overload(function+"_ints", []*cel.Type{cel.IntType, cel.IntType}, cel.IntType),
			cel.Overload(function+"_doubles", []*cel.Type{cel.DoubleType, cel.DoubleType}, cel.DoubleType),
			cel.Overload(function+"_int_double", []*cel.Type{cel.IntType, cel.DoubleType}, cel.DoubleType),
			cel.Overload(function+"_double_int", []*cel.Type{cel.DoubleType, cel.IntType}, cel.DoubleType)))
	}
	return cel.NewEnv(options...)
})

// mayBeExpression is false only for text that certainly does not compile to a number.
func mayBeExpression(text string) bool {
	env, err := expressionEnv()
	if err != nil || len(text) > maxCompiledLength || macroCall.MatchString(text) {
		return true
	}
	ast, issues := env.Compile(text)
	return issues.Err() == nil && (ast.OutputType() == cel.IntType || ast.OutputType() == cel.DoubleType)
}

var kubeletExpression = rule{
	ID:       "kubelet.expression",
	Severity: rules.Deny,
	Doc: "A reserved amount that is no quantity, such as `1GB`, or a `maxPods` in quotes, is read as CEL. One that does not compile to a number is denied. " +
		"One that does only warns: it needs a Karpenter after v1.14 with the `NodeClassCEL` gate on.",
	Check: func(in *Input) (found []finding) {
		if text, ok := kubeletValue[string](in, maxPodsField); ok {
			found = append(found, judgeExpression(kubeletFieldPath(maxPodsField), text, "a number without quotes"))
		}
		for _, name := range reservedFields {
			entries, _ := kubeletMap(in, name)
			for _, resource := range reservedResources {
				text := entries[resource]
				if text == nil || strings.HasPrefix(*text, "-") {
					continue
				}
				if _, ok := parseQuantity(*text); !ok {
					found = append(found, judgeExpression(kubeletEntryPath(name, resource), *text, `a quantity such as "1Gi" or "500m"`))
				}
			}
		}
		return found
	},
}

func judgeExpression(path *field.Path, text, plain string) finding {
	f := finding{Path: path, Subject: path.String()}
	if mayBeExpression(text) {
		f.Severity = rules.Warn
		f.Problem = "This is read as a CEL expression, which needs a Karpenter after v1.14 with the NodeClassCEL gate on"
		f.Fix = "Check that the gate is on, or write " + plain
		return f
	}
	f.Problem = rules.Quote(text) + " is neither an amount nor a CEL expression that gives one"
	f.Fix = fixFor(text, "Write "+plain+", or an expression of "+strings.Join(numberVariables, ", ")+" and instance_type")
	return f
}
