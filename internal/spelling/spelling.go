// Package spelling tells a misspelt name from one that is merely unknown.
package spelling

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the known name that the given one is plainly a misspelling of.
// Names that differ only in their digits, such as gp3 and gp4, are taken for versions.
func Nearest(name string, known []string) (string, bool) {
	folded := fold(name)
	best, bestDistance := "", allowedEdits(folded)+1
	for _, candidate := range known {
		target := fold(candidate)
		if candidate == name {
			return "", false
		}
		if max(len(folded)-len(target), len(target)-len(folded)) >= bestDistance {
			continue
		}
		if folded != target && withoutDigits(folded) == withoutDigits(target) {
			continue
		}
		if distance := levenshtein.ComputeDistance(folded, target); distance < bestDistance {
			best, bestDistance = candidate, distance
		}
	}
	return best, best != ""
}

// In a short name, one edit can already make another word.
func allowedEdits(name string) int {
	switch {
	case len(name) < 3:
		return 0
	case len(name) < 6:
		return 1
	default:
		return 2
	}
}

var separators = strings.NewReplacer("-", "", "_", "", " ", "")

func fold(name string) string {
	return separators.Replace(strings.ToLower(name))
}

func withoutDigits(name string) string {
	return strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' {
			return -1
		}
		return r
	}, name)
}
