package nodeclass

import (
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
)

// A quantity such as 1e-999999999 takes minutes to parse.
var costlyNumber = regexp.MustCompile(`[0-9]{64}|[eE][-+]?[0-9]{4}`)

// parseQuantity refuses costly numbers, and a bare unit, which Kubernetes reads as zero.
func parseQuantity(text string) (resource.Quantity, bool) {
	number := strings.TrimLeft(text, "+-.")
	if number == "" || !digits[number[0]] || costlyNumber.MatchString(text) {
		return resource.Quantity{}, false
	}
	parsed, err := resource.ParseQuantity(text)
	return parsed, err == nil
}
