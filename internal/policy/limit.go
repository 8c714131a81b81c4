package policy

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"k8s.io/apimachinery/pkg/util/runtime"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/impact"
	"github.com/nodegate/nodegate/internal/rules"
)

// Change is an update, as the limit on replacements sees it.
type Change struct {
	// Nodes is the most that the change may replace.
	Nodes int
	// Uncounted says that there may be nodes which have not been listed yet. That passes no limit.
	Uncounted bool
	// Digest is the value that acknowledges this change and no other.
	Digest string
	// Before and After are the annotations of the changed object.
	Before, After map[string]string
}

// Digest names the change of an object between two specs, however their JSON was laid out.
func Digest[Spec any](name string, before, after Spec) string {
	lenient := json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	encoded, err := json.Marshal(map[string][2]Spec{name: {before, after}}, lenient)
	// Specs come from JSON, so they go back to it.
	runtime.Must(err)
	canonical := jsontext.Value(encoded)
	runtime.Must(canonical.Canonicalize(lenient))
	sum := sha256.Sum256(canonical)
	// The prefix keeps YAML from reading a number.
	return "change-" + hex.EncodeToString(sum[:8])
}

// Limit applies maxReplacedNodes. An acknowledgement must come with its change,
// so that one left in place cannot pass the same change a second time.
func (s *Set) Limit(o Object, change Change, now time.Time) (result rules.Result) {
	const key = v1alpha1.AnnotationAcknowledgeReplacement
	fix := fmt.Sprintf("To go ahead, set the annotation %s: %s in the same request", key, change.Digest)
	if change.Before[key] == change.Digest {
		fix = "Its acknowledgement was stored earlier, and counts only when sent with the change. Remove the annotation, then " +
			fmt.Sprintf("set %s: %s in the same request", key, change.Digest)
	} else if change.After[key] == change.Digest {
		return result
	}
	nodes := impact.Plural(change.Nodes, "node")
	if change.Uncounted {
		nodes = "nodes that nodegate has not counted yet"
	}
	for _, p := range s.all() {
		if r := p.own(&o, ruleMaxReplaced, now); r.strictness != unsaid && (change.Uncounted || change.Nodes > int(*p.spec.MaxReplacedNodes)) {
			r.file(&result, rules.Finding{
				Rule: ruleMaxReplaced, Path: specPath, Fix: fix,
				Problem: fmt.Sprintf("This change may replace %s, and the limit is %d", nodes, *p.spec.MaxReplacedNodes),
			})
		}
	}
	return result
}
