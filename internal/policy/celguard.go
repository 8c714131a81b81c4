package policy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/google/cel-go/common/functions"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
	"github.com/google/cel-go/interpreter"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
)

// Work is counted in bytes, ten of which cost CEL as much as one entry of a list.
const (
	entryWork = 10
	maxWork   = entryWork * celconfig.PerCallLimit
)

// CEL charges for a call after it returns, and cannot interrupt one. These functions
// can take gigabytes or minutes in a single call, so their work is worked out first.
var forecasts = map[string]func(args []ref.Val) int64{
	"replace": func(args []ref.Val) int64 {
		count := int64(strings.Count(textOf(args[0]), textOf(args[1])))
		if most, ok := args[len(args)-1].(types.Int); ok && most >= 0 {
			count = min(count, int64(most))
		}
		return count * int64(len(textOf(args[2])))
	},
	"join": func(args []ref.Val) int64 {
		return weigh(args[0], 0) + entries(args[0])*int64(len(textOf(args[len(args)-1])))
	},
	"format":          func(args []ref.Val) int64 { return weigh(args[1], 0) },
	"flatten":         func(args []ref.Val) int64 { return weigh(args[0], 0) },
	"distinct":        pairs,
	"sets.contains":   pairs,
	"sets.equivalent": pairs,
	"sets.intersects": pairs,
}

// forecastCalls makes those functions stop at the cost limit before they start.
func forecastCalls(step interpreter.InterpretableV2) (interpreter.InterpretableV2, error) {
	call, ok := step.(interpreter.InterpretableCall)
	if !ok || forecasts[call.Function()] == nil {
		return step, nil
	}
	name := call.Function()
	bindings, err := untypedEnv().Functions()[name].Bindings()
	if err != nil {
		return nil, fmt.Errorf("binding %s: %w", name, err)
	}
	// The binding under the function's own name picks among its overloads.
	forecast, binding := forecasts[name], bindings[slices.IndexFunc(bindings, func(o *functions.Overload) bool { return o.Operator == name })]
	return interpreter.NewCall(call.ID(), name, call.OverloadID(), call.Args(), func(args ...ref.Val) ref.Val {
		switch {
		case forecast(args) > maxWork:
			// This is how CEL's own limit ends a program, past any || that would absorb an error.
			panic(interpreter.EvalCancelledError{Cause: interpreter.CostLimitExceeded, Message: "cost limit exceeded"})
		case len(args) == 1 && binding.Unary != nil:
			return binding.Unary(args[0])
		case len(args) == 2 && binding.Binary != nil:
			return binding.Binary(args[0], args[1])
		default:
			return binding.Function(args...)
		}
	}), nil
}

// pairs is the work of comparing each entry of the first list with each of the last.
func pairs(args []ref.Val) int64 { return entryWork * entries(args[0]) * entries(args[len(args)-1]) }

// entries is capped, so that a product cannot overflow.
func entries(value ref.Val) int64 {
	list, ok := value.(traits.Lister)
	if !ok {
		return 0
	}
	size, _ := list.Size().(types.Int)
	return min(int64(size), maxWork)
}

func textOf(value ref.Val) string {
	text, _ := value.(types.String)
	return string(text)
}

// weigh adds all that a value holds to the total, and stops once that is too much.
func weigh(value ref.Val, total int64) int64 {
	total += entryWork
	switch value := value.(type) {
	case types.String:
		total += int64(len(value))
	case types.Bytes:
		total += int64(len(value))
	case traits.Iterable:
		mapping, isMap := value.(traits.Mapper)
		for each := value.Iterator(); total <= maxWork && each.HasNext() == types.True; {
			entry := each.Next()
			if total = weigh(entry, total); isMap {
				total = weigh(mapping.Get(entry), total)
			}
		}
	}
	return total
}
