package policy

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/condition"
	"github.com/nodegate/nodegate/internal/rules"
)

const (
	maxCustomRules     = 64
	maxExpressionBytes = 4096
	maxLineBytes       = 512
	// Type checking is slow, and a policy must compile within its webhook's timeout.
	maxPolicyExpressionBytes = 32 << 10
	// Each map such as {a: a} can double the size of a type, and so the time to check it.
	maxComputedKeys = 4
	// The checker copies every type variable so far at each operation, so its time is quadratic in their number.
	maxOperations = 500
)

func (c *compiler) compileCustom() {
	path := specPath.Child("custom")
	if len(c.spec.Custom) > maxCustomRules {
		c.fault(path, fmt.Sprintf("A policy holds up to %d custom rules", maxCustomRules), "Split it")
	}
	for i := range min(len(c.spec.Custom), maxCustomRules) {
		c.rules = append(c.rules, c.customRule(path.Index(i), &c.spec.Custom[i]))
	}
}

func (c *compiler) customRule(path *field.Path, source *v1alpha1.CustomRule) rule {
	compiled := rule{id: "custom." + source.Name, kinds: c.narrow(path, &v1alpha1.ObjectMatch{Kinds: source.Kinds}, reached(&c.spec.Match, allKinds))}
	if len(validation.IsDNS1123Label(source.Name)) > 0 {
		c.fault(path.Child("name"), rules.Quote(source.Name)+" cannot be part of a rule id", "Use up to 63 lower-case letters, digits and dashes")
		compiled.id = "custom.unnamed"
	} else if slices.ContainsFunc(c.rules, func(r rule) bool { return r.id == compiled.id }) {
		c.fault(path.Child("name"), "Two rules are named "+rules.Quote(source.Name), "Rename one")
	}
	violation := rules.Finding{Path: specPath, Problem: "The object breaks this rule"}
	if message := strings.TrimSuffix(strings.TrimSpace(source.Message), "."); isLine(message) {
		violation.Problem = message
	} else {
		c.fault(path.Child("message"), fmt.Sprintf("The message must be one line of 1 to %d bytes, with no tab or other control character", maxLineBytes), "Say what is wrong and how to mend it")
	}
	if at := strings.TrimPrefix(cmp.Or(source.FieldPath, "spec"), "."); isLine(at) && isFieldPath(at) {
		violation.Path = field.NewPath(at)
	} else {
		c.fault(path.Child("fieldPath"), rules.Quote(at)+" is not a path in spec or metadata", "Write it like spec.tags[team]")
	}

	program := c.program(path.Child("expression"), source.Expression, compiled.kinds)
	compiled.check = func(r *run) []rules.Finding {
		complies, failure := false, "it does not compile"
		if program != nil {
			complies, failure = r.evaluate(program, source.Expression)
		}
		switch {
		case complies:
			return nil
		case failure == "":
			return []rules.Finding{violation}
		default:
			return []rules.Finding{{
				Path: violation.Path, Subject: "failure",
				Problem: "The rule could not be evaluated, so it counts as broken: " + failure, Fix: "Ask the policy's owner to mend the expression",
			}}
		}
	}
	return compiled
}

// program is nil for an expression that cannot run at all.
func (c *compiler) program(path *field.Path, expression string, judged kinds) cel.Program {
	if len(expression) > maxExpressionBytes {
		c.fault(path, fmt.Sprintf("An expression holds up to %d bytes", maxExpressionBytes), "Split it into several rules")
		return nil
	}
	if c.expressionBytes += len(expression); c.expressionBytes > maxPolicyExpressionBytes {
		c.fault(path, fmt.Sprintf("A policy's expressions hold up to %d KiB in all", maxPolicyExpressionBytes>>10), "Move this rule to another policy")
		return nil
	}
	checked, issues := untypedEnv().Parse(expression)
	if issues.Err() == nil {
		if computedKeys(checked.NativeRep()) > maxComputedKeys {
			c.fault(path, fmt.Sprintf("An expression builds up to %d maps whose keys are not literals", maxComputedKeys), "Split it into several rules")
			return nil
		}
		if operations(checked.NativeRep()) > maxOperations {
			c.fault(path, fmt.Sprintf("An expression holds up to %d operators, calls, lists and maps", maxOperations), `Split it into several rules, or compare with one list by "in"`)
			return nil
		}
		checked, issues = untypedEnv().Check(checked)
	}
	if issues.Err() != nil {
		c.fault(path, "The expression does not compile: "+firstIssue(issues), "")
		return nil
	}
	program, err := untypedEnv().Program(checked, cel.InterruptCheckFrequency(celconfig.CheckFrequency), cel.CustomDecoratorV2(forecastCalls))
	if err != nil {
		c.fault(path, "The expression does not compile: "+rules.Quote(err.Error()), "")
		return nil
	}
	if needsOldObject(checked.NativeRep()) {
		c.fault(path, "oldObject is null on a create and in reports, where this expression would fail", `Begin it with "oldObject == null ||"`)
	}
	for _, kind := range judged {
		typed, issues := typedEnvs[kind]().Compile(expression)
		if issues.Err() != nil {
			c.fault(path, fmt.Sprintf("The expression does not compile for the kind %s: %s", kind, firstIssue(issues)), "Mend it, or leave that kind out of the rule's kinds")
			break
		}
		if result := typed.OutputType(); !result.IsAssignableType(cel.BoolType) {
			c.fault(path, "The expression gives a value of type "+result.String(), "Make it true for an object that complies")
			break
		}
	}
	return program
}

func firstIssue(issues *cel.Issues) string {
	issue := issues.Errors()[0]
	return fmt.Sprintf("line %d, column %d: %s", issue.Location.Line(), issue.Location.Column()+1, strconv.Quote(condition.Clip(issue.Message, maxLineBytes)))
}

// operations counts the nodes that can bring in a type variable, those that macros expand to among them.
func operations(expression *ast.AST) int {
	return len(ast.MatchDescendants(ast.NavigateAST(expression), func(e ast.NavigableExpr) bool {
		return e.Kind() == ast.CallKind || e.Kind() == ast.ListKind || e.Kind() == ast.MapKind
	}))
}

// computedKeys counts the map literals that have a key which is itself no literal.
func computedKeys(expression *ast.AST) int {
	return len(ast.MatchDescendants(ast.NavigateAST(expression), func(e ast.NavigableExpr) bool {
		return e.Kind() == ast.MapKind && slices.ContainsFunc(e.AsMap().Entries(), func(entry ast.EntryExpr) bool {
			return entry.AsMapEntry().Key().Kind() != ast.LiteralKind
		})
	}))
}

// needsOldObject reports an expression that reads fields of oldObject, and never compares it, tests it with has() or reads it with "?".
func needsOldObject(expression *ast.AST) bool {
	uses := ast.MatchDescendants(ast.NavigateAST(expression), func(e ast.NavigableExpr) bool {
		return e.Kind() == ast.IdentKind && e.AsIdent() == varOldObject
	})
	return len(uses) > 0 && !slices.ContainsFunc(uses, func(use ast.NavigableExpr) bool {
		parent, ok := use.Parent()
		return !ok || parent.Kind() != ast.SelectKind || parent.AsSelect().IsTestOnly()
	})
}

func isLine(text string) bool {
	return text != "" && len(text) <= maxLineBytes && !strings.ContainsFunc(text, rules.Disruptive)
}

func isFieldPath(text string) bool {
	root, _, _ := strings.Cut(text, ".")
	return root == "spec" || root == "metadata"
}
