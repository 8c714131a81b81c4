package policy

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/interpreter"
	"k8s.io/apimachinery/pkg/runtime"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"github.com/nodegate/nodegate/internal/rules"
)

// Each policy has limits of its own, so that a costly one cannot make another's rules fail.
const (
	policyCostBudget = 2 * celconfig.PerCallLimit
	// Cost is the limit that counts. Time is for the work that cost underrates.
	policyTimeLimit = 2 * time.Second
)

// celRun holds an object's variables, made once for all policies, and what the current policy has spent.
type celRun struct {
	variables interpreter.Activation
	spent     uint64
	// timer ends the deadline. The policies take turns at both, since a new pair costs a fifth of a typical rule.
	timer    *time.Timer
	deadline context.Context
	timing   bool
}

// startClock does nothing while the current policy's time is running.
func (c *celRun) startClock() {
	switch {
	case c.timing:
	case c.timer == nil:
		var cancel context.CancelFunc
		c.deadline, cancel = context.WithCancel(context.Background())
		c.timer = time.AfterFunc(policyTimeLimit, cancel)
	default:
		c.timer.Reset(policyTimeLimit)
	}
	c.timing = true
}

// endPolicy gives the next policy its whole budget and time.
func (c *celRun) endPolicy() {
	if c.timing && !c.timer.Stop() {
		c.timer = nil
	}
	c.spent, c.timing = 0, false
}

// evaluate gives the expression's verdict, or else why there is none.
func (r *run) evaluate(program cel.Program, expression string) (complies bool, failure string) {
	c := &r.cel
	if c.variables == nil {
		var err error
		if c.variables, err = r.activation(); err != nil {
			return false, "the object cannot be converted for CEL"
		}
	}
	if c.spent > policyCostBudget {
		return false, "the policy's earlier rules used up its cost budget"
	}
	c.startClock()
	value, details, err := program.ContextEval(c.deadline, c.variables)
	if cost := details.ActualCost(); cost != nil {
		c.spent += *cost
	}
	if err != nil {
		return false, c.explain(err, expression)
	}
	complies, ok := value.Value().(bool)
	if !ok {
		return false, "its result is not true or false"
	}
	return complies, ""
}

// explain never passes on CEL's own words, which can quote user data.
func (c *celRun) explain(err error, expression string) string {
	key, missing := strings.CutPrefix(err.Error(), "no such key: ")
	cancelled, _ := errors.AsType[interpreter.EvalCancelledError](err)
	switch {
	case cancelled.Cause == interpreter.CostLimitExceeded:
		c.spent += celconfig.PerCallLimit
		return "it passed the cost limit"
	case c.deadline.Err() != nil:
		return "it ran out of time"
	case missing && strings.Contains(expression, key):
		return "it reads " + rules.Quote(key) + ", which is absent here and needs a has() test"
	case missing:
		return "it reads a key that is absent here"
	default:
		return "a value has a type or form that it cannot work with"
	}
}

func (o *Object) activation() (interpreter.Activation, error) {
	variables := map[string]any{varOldObject: nil}
	for name, object := range map[string]*Object{varObject: o, varOldObject: o.Old} {
		if object == nil || object.kind == "" {
			continue
		}
		value, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&celObject[any]{
			object.kind, celMetadata{object.name, object.namespace, object.labels, object.annotations}, object.spec,
		})
		if err != nil {
			return nil, err
		}
		variables[name] = value
	}
	return interpreter.NewActivation(variables)
}
